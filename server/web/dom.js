// DOM construction and lookup. A child string always becomes a text node, and is never parsed as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [className]
 */
export function createButton(label, onclick, className = "") {
  return createElement("button", { type: "button", onclick, className }, label);
}

/** @param {string} id The id of an element in index.html. */
export function getElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id The id of an input element in index.html. */
export function getInput(id) {
  return /** @type {HTMLInputElement} */ (getElement(id));
}

/**
 * Calls `listener` when `form` is submitted, and prevents the browser's navigation.
 * @param {HTMLElement} form
 * @param {(event: SubmitEvent) => unknown} listener
 */
export function addSubmitListener(form, listener) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    listener(event);
  });
}

/**
 * Makes the buttons in `container` act as tabs: a click marks only that button as pressed, and passes the button's
 * value to `onSelect`.
 * @param {HTMLElement} container
 * @param {(value: string) => unknown} onSelect
 * @returns {(value: string) => void} A function that selects the tab with `value`, as a click does.
 */
export function setUpTabs(container, onSelect) {
  const tabs = container.querySelectorAll("button");
  /** @param {string} value */
  const selectTab = (value) => {
    for (const tab of tabs) tab.ariaPressed = String(tab.value === value);
    onSelect(value);
  };
  for (const tab of tabs) tab.onclick = () => selectTab(tab.value);
  return selectTab;
}
