// Builds elements. Text only ever becomes text nodes, so no name or log line can be read as markup.

/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * Makes an element. In `props`, `onclick` and the like are listeners, `style` and `dataset` are objects, and any other
 * key is a property if the element has a writable one (`value`, `className`), or else an attribute (`class`, `role`).
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any> | null} [props]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, props, ...children) {
  const element = document.createElement(tag);
  // Children come first, because a <select> takes a value only once it has the option.
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  for (const [key, value] of Object.entries(props ?? {})) {
    if (value !== undefined && value !== null) assign(element, key, value);
  }
  return element;
}

/** @param {HTMLElement} element @param {string} key @param {any} value */
function assign(element, key, value) {
  if (/html$|^srcdoc$/i.test(key)) throw new TypeError(`${key} would read text as markup`);
  if (key.startsWith("on")) element.addEventListener(key.slice(2).toLowerCase(), value);
  else if (key === "dataset") Object.assign(element.dataset, value);
  else if (key === "style" && typeof value === "object") {
    for (const [name, setting] of Object.entries(value)) {
      element.style.setProperty(name.replace(/[A-Z]/g, "-$&").toLowerCase(), setting);
    }
  } else if (!(key in element && Reflect.set(element, key, value))) element.setAttribute(key, String(value));
}

/**
 * An offscreen canvas to draw on.
 * @param {number} width @param {number} height
 */
export function sheet(width, height) {
  return penOf(el("canvas", { width: Math.max(1, Math.ceil(width)), height: Math.max(1, Math.ceil(height)) }));
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser can't draw on a canvas");
  return pen;
}

/**
 * Has buttons, sliders and menus let go of the keyboard once the mouse has used them, so that the page's keys work.
 * One that was reached by the keyboard keeps it.
 * @param {HTMLElement} within
 */
export function releaseFocusAfterMouse(within) {
  const CONTROLS = "button, summary, select, [type=range], [type=checkbox]";
  /** @type {Element | null} */
  let pressed = null;
  const release = () => pressed instanceof HTMLElement && pressed.blur();
  within.addEventListener("pointerdown", ({ target }) => {
    pressed = target instanceof Element ? target.closest(`${CONTROLS}, label`) : null;
    if (pressed instanceof HTMLLabelElement) pressed = pressed.control;
  });
  within.addEventListener("change", release);
  // A menu that is closed unchanged gives no event, so it lets go at the next key.
  addEventListener("keydown", ({ key }) => {
    if (key !== "Tab") release();
    pressed = null;
  }, true);
}

/** Scrolls a list to one of its rows, and leaves the page where it is. @param {Element} list @param {Element} row */
export function scrollToRow(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}
