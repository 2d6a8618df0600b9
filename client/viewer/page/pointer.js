// Clicks, drags and the wheel, on the map.

const DRAG_PIXELS = 5;

export function listenToPointer(controls, map, route) {
  const { canvas, camera } = map;
  let grip = null;
  /** What a double click would act on. A creature may move away between the two clicks. */
  let meant = null;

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

  function clickThings(pile) {
    const index = pile.findIndex(({ guid }) => guid === controls.selected?.guid);
    const isSelected = controls.choose(pile[controls.aimed ? 0 : (index + 1) % pile.length]);
    meant = isSelected ? pile[Math.max(index, 0)] : null;
  }

  function clickGround(event) {
    const place = map.placeAt(event);
    if (!place) controls.complain("There is no floor there on this level.");
    else if (route.isDrawing) route.add(place);
    else controls.order("walk", place);
  }

  canvas.addEventListener("click", (event) => {
    if (grip?.dragged || !map.scene.player) return;
    if (event.detail > 1) {
      if (meant && event.detail === 2) {
        controls.select(meant);
        controls.act(meant);
      }
      return;
    }
    const pile = route.isDrawing ? [] : map.figuresAt(event);
    meant = null;
    if (pile.length) clickThings(pile);
    else if (controls.aimed) controls.aim(null);
    else clickGround(event);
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
