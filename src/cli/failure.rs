//! Why the program fails, which decides its exit code.

use heck::ToKebabCase;

use super::spelling::Spelling;
use crate::Error;

pub(super) enum Failure {
    Usage(String),
    Run(Error),
    Interrupted(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

impl Failure {
    /// A value that is wrong whatever the files hold.
    pub(super) fn usage(error: Error) -> Self {
        Self::Usage(match error {
            Error::InvalidArgument { name, reason } => {
                format!("invalid --{}: {}", name.to_kebab_case(), Spelling::Flags.of(&reason))
            }
            error => Spelling::Flags.of(&error.message()),
        })
    }
}
