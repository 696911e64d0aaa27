// What Dash's controls lack.
listen("focusin", ({ target, relatedTarget }) => {
  const list = target.closest(".dash-dropdown-content");
  // An open list starts at its search, and not at the chosen option.
  if (list && !list.contains(relatedTarget)) setTimeout(() => list.querySelector("[type=search]")?.focus(), 40);
});

// The number beside a slider counts only once it loses the focus.
listen("change", ({ target }) => target.matches(".slider input:focus") && (target.blur(), target.focus()));

// Screen readers need names, and no list roles round plain boxes and buttons.
function nameControls() {
  for (const part of all(".slider :is([role=slider], input)")) part.ariaLabel = part.closest(".slider").firstChild.textContent;
  for (const part of all(".switch, .segments, :is(.switch, .segments) label")) part.role = part.ariaSelected = null;
  for (const part of all(".dash-dropdown-focus-target[aria-hidden]")) {
    part.ariaLabel = part.nextSibling.ariaDescription = part.closest(".field").firstChild.textContent;
    part.ariaHidden = null;
  }
}
