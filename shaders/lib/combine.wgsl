// The operation of a `Reduction`.

fn combine(a: Reduced, b: Reduced) -> Reduced {
    if MINIMUM { return min(a, b); }
    if MAXIMUM { return max(a, b); }
    return a + b;
}
