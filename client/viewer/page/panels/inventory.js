import { button, byId, element, fill } from "../dom.js";

export function showInventory(shelves, controls) {
  function row(item) {
    const onClick = ({ detail }) => (detail === 2 ? controls.act(item) : controls.select(item));
    return element(
      "li",
      button(
        item.nested ? "button.nested" : "button",
        onClick,
        element(`i.${item.sort}`),
        element("span", item.name),
        element("small.quiet", item.note),
      ),
    );
  }

  const shelf = ({ title, note, items }) => [
    element("h3", title, element("span", note)),
    items.length ? element("ul", items.map(row)) : element("p.quiet", "Nothing"),
  ];
  fill(
    byId("inventory"),
    shelves?.length ? shelves.map(shelf) : element("p.quiet", "Nothing is carried."),
  );
}
