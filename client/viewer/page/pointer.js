// Clicks, drags and the wheel, on the map.

const DRAG_PIXELS = 5;

export function listenToPointer(controls, map) {
  const { canvas, camera } = map;
  let grip = null;
  let firstClicked = null;

  canvas.addEventListener("pointerdown", (event) => {
    grip = { x: event.x, y: event.y, dragged: false };
    canvas.setPointerCapture(event.pointerId);
  });

  canvas.addEventListener("pointermove", ({ x, y, buttons }) => {
    map.pointer = { x, y };
    if (!grip || !buttons) return;
    if (!grip.dragged && Math.hypot(x - grip.x, y - grip.y) < DRAG_PIXELS) return;
    camera.pan(x - grip.x, y - grip.y);
    grip = { x, y, dragged: true };
    canvas.classList.add("dragged");
  });

  canvas.addEventListener("pointerup", () => canvas.classList.remove("dragged"));
  canvas.addEventListener("pointerleave", () => (map.pointer = null));

  canvas.addEventListener("click", (event) => {
    if (grip?.dragged) return;
    // A creature may have moved from under the pointer between the two clicks.
    if (event.detail === 2 && firstClicked) return controls.act(firstClicked);
    firstClicked = map.figureAt(event);
    if (firstClicked) controls.select(firstClicked);
    else controls.order("walk", camera.toWorld(event));
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-event.deltaY / 500));
    },
    { passive: false },
  );
}
