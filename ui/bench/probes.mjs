// These run in the page, so each may use nothing from outside itself.

/** Scrolls the canvas round a circle, a step each frame. Returns the milliseconds between frames. */
export async function pan(radius) {
  const canvas = document.querySelector(".canvas");
  const frames = 300;
  const step = 16;
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    const angle = (frame * step) / radius;
    const delta = { deltaX: step * Math.cos(angle), deltaY: step * Math.sin(angle) };
    canvas.dispatchEvent(new WheelEvent("wheel", { ...delta, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** From now on, `keyTimes` gets the milliseconds from each key to the end of the frame that shows it. */
export function watchKeys() {
  window.keyTimes = [];
  window.onkeydown = ({ timeStamp }) =>
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => window.keyTimes.push(performance.now() - timeStamp);
      port2.postMessage(null);
    });
}

/** Scrolls the list down by so many pixels each frame. Counts the frames that showed a row not yet read. */
export async function scroll(pixels) {
  const grid = document.querySelector(".grid");
  const times = [];
  let unread = 0;
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 300; frame++) {
    grid.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    if (grid.querySelector(".grid-unread")) unread++;
    times.push(now - last);
    last = now;
  }
  return { times, unread };
}

/** Puts the list's scroll bar at a share of its length. Returns the milliseconds until every row there is shown. */
export async function leap(share) {
  const grid = document.querySelector(".grid");
  const began = performance.now();
  grid.scrollTop = share * grid.scrollHeight;
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - began > 30_000) throw new Error("The rows did not come");
  } while (grid.querySelector(".grid-unread"));
  return performance.now() - began;
}

/** Clicks a heading of the list. Returns the milliseconds until the frame that shows the new order has ended. */
export async function sortBy(heading) {
  const began = performance.now();
  [...document.querySelectorAll(".grid th button")].find((it) => it.textContent === heading).click();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}

/** Resolves at the end of the first frame that shows cards, as elements or in paint. */
export async function picture() {
  const began = performance.now();
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - began > 120_000) throw new Error("The picture did not come");
  } while (!document.querySelector(".canvas :is(.card, .painting)"));
  await new Promise((resolve) => setTimeout(resolve));
}
