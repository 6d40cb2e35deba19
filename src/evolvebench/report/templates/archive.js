const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const placeOf = ({ style }) => [style.gridRowStart, style.gridColumnStart];
for (const archive of document.querySelectorAll(".archive")) {
  const cells = archive.querySelector(".cells");
  const show = () => {
    const chosen = cells.querySelector(":checked");
    if (!chosen) return;
    archive.querySelector("code").textContent = chosen.title;
    archive.querySelector("output").textContent = chosen.value;
  };
  cells.disabled = false;
  cells.addEventListener("change", show);
  addEventListener("pageshow", show); // A browser may restore an earlier choice.
  cells.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [[down, right], [row, column]] = [STEPS[event.key], placeOf(event.target)];
    let [next, least] = [event.target, Infinity];
    for (const cell of cells.elements) {
      const [rows, columns] = [placeOf(cell)[0] - row, placeOf(cell)[1] - column];
      const ahead = rows * down + columns * right;
      const distance = ahead + 3 * Math.abs(rows * right + columns * down);
      if (ahead > 0 && distance < least) [next, least] = [cell, distance];
    }
    next.focus();
    next.click();
  });
}
