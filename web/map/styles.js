// The style sheet of a map's shadow root.

export const STYLES = `
[hidden] { display: none !important; }
.map {
  all: initial; display: block; position: relative; height: 100%; overflow: hidden; container-type: size;
  background: var(--background); color: var(--text); font: 13px/1.45 var(--family);
  --line: color-mix(in srgb, var(--text) 16%, transparent);
  --hover: color-mix(in srgb, var(--text) 10%, transparent);
}
.map * { box-sizing: border-box; scrollbar-width: thin; }
h1, h2, h3, p, dl, dd { margin: 0; font: inherit; }
button, input, select { font: inherit; color: inherit; }
button { border: 0; background: none; padding: 0; }
button, summary, [role=option] { cursor: pointer; }
:focus-visible { outline: 2px solid var(--text); outline-offset: -2px; }
small, dt, h3, .matches p, .ticks, .caption, .legend .row, ::placeholder { color: var(--quiet); }
i { flex: none; border-radius: 999px; }
.stage, .layers, .lasso, canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
.stage { touch-action: none; user-select: none; cursor: grab; outline: none; }
.stage.on-node { cursor: pointer; }
.embedded:not(:focus-within) .stage { touch-action: pan-x pan-y; }
.embedded:focus-within { outline: 2px solid var(--quiet); outline-offset: -2px; }
.lasso { background: var(--text); opacity: 0.2; }
.layers { transform-origin: 0 0; }
canvas { transition: opacity 0.15s 0.05s; }
.panel, .search input {
  background: color-mix(in srgb, var(--background) 94%, transparent);
  border: 1px solid var(--line); border-radius: 8px;
}
.head, .tools, .legend, .card, .brief, .caption, .matches, .notice, .keys, .progress { position: absolute; }
.head { left: 12px; top: 12px; right: 12px; z-index: 2; pointer-events: none; }
h1 {
  width: fit-content; max-width: calc(100% - 290px); margin-bottom: 8px; font-size: 20px; font-weight: 600;
  line-height: 1.25; text-shadow: 0 0 4px var(--background), 0 0 8px var(--background); overflow-wrap: anywhere;
}
.search { position: relative; width: 224px; pointer-events: auto; }
.search input { width: 100%; height: 34px; padding: 0 10px; }
.matches { top: 38px; min-width: 100%; max-width: 88cqw; padding: 4px; background: var(--background); }
.matches p { padding: 2px 6px; }
.tools { right: 12px; top: 12px; display: flex; overflow: hidden; }
.tools button { height: 32px; min-width: 34px; padding: 0 10px; }
.row { display: flex; align-items: center; gap: 8px; width: 100%; padding: 2px 6px; border-radius: 4px; text-align: start; }
.row bdi, .row small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.row small { flex: 0 100 auto; margin-left: auto; }
button:hover, [role=option]:hover, [aria-selected=true] { background: var(--hover); }
[aria-pressed=false] { opacity: 0.5; text-decoration: line-through; }
.legend { left: 12px; bottom: 12px; max-height: calc(100% - 120px); padding: 6px; overflow: auto; }
.legend[open] { width: max-content; min-width: 224px; max-width: min(320px, 100% - 24px); }
.legend summary, .legend p, .menu { padding: 2px 6px; }
.legend p { display: flex; gap: 14px; margin-top: 6px; }
.legend input { margin: 0 6px 0 0; vertical-align: -2px; accent-color: var(--quiet); }
.menu { display: flex; align-items: center; margin: 4px 0 2px; }
.menu span { flex: 0 0 50px; }
select { flex: 1; width: 0; padding: 2px; border: 1px solid var(--line); border-radius: 4px; background: var(--background); }
select:disabled { appearance: none; border-color: transparent; background: none; opacity: 1; }
.ramp { height: 8px; margin: 6px 6px 2px; }
.ticks { display: grid; grid-template-columns: 1fr auto 1fr; gap: 6px; padding: 0 6px; }
.ticks :last-child { text-align: right; }
.card, .brief { padding: 10px 6px; overflow-wrap: anywhere; }
.card { right: 12px; top: 54px; width: 280px; max-height: calc(100% - 66px); overflow: auto; }
.brief { width: max-content; max-width: 300px; z-index: 3; pointer-events: none; }
h2, h3, dl, .brief p { padding: 0 6px; }
h2 { font-size: 15px; font-weight: 600; }
h2, dd { white-space: pre-wrap; unicode-bidi: plaintext; }
h3, dl { margin-top: 6px; }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 0 12px; }
.close { float: right; width: 26px; height: 24px; border-radius: 4px; font-size: 16px; }
.caption { left: 0; right: 0; bottom: 4px; text-align: center; font-size: 12px; pointer-events: none; }
.notice, .keys { left: 50%; bottom: 28px; translate: -50%; padding: 6px 12px; z-index: 3; pointer-events: none; }
.notice:empty, .keys { display: none; }
.stage:focus-visible .keys { display: block; }
.progress { left: 0; top: 0; height: 2px; background: var(--quiet); }
@container (max-width: 700px) {
  h1 { max-width: none; font-size: 17px; }
  .search { width: 100%; }
  .search input { font-size: 16px; }
  .tools { top: auto; bottom: 12px; }
  .tools .step { display: none; }
  .legend { padding: 4px; }
  .legend[open] { bottom: 54px; max-height: 55%; z-index: 1; }
  .card { left: 12px; top: auto; bottom: 54px; width: auto; max-height: 34%; }
  .caption { bottom: 52px; }
}
@media (pointer: coarse) { button.row, [role=option] { padding: 6px; } }
@media (prefers-reduced-motion) { canvas { transition: none; } }
`;
