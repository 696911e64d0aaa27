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
  const all = (selector, mend) => document.querySelectorAll(selector).forEach(mend);
  all(".slider :is([role=slider], input)", (part) => part.setAttribute("aria-labelledby", part.closest(".slider").firstChild.id));
  all(".switch, .segments, :is(.switch, .segments) label", (part) => (part.role = part.ariaSelected = null));
  all(".dash-dropdown-focus-target[aria-hidden]", (part) => {
    part.ariaLabel = part.nextSibling.ariaDescription = part.closest(".field").firstChild.textContent;
    part.ariaHidden = null;
  });
}
