// The page is whole without this. It adds copying, and opens what a link or the printer needs.
document.documentElement.classList.add("scripted");
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const code = target.closest(".code").querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code);
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), 2000);
});
const reveal = (hash) => {
  const place = document.getElementById(hash.slice(1));
  for (let fold = place?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
};
document.addEventListener("click", ({ target }) => reveal(target.closest("a")?.hash ?? ""));
reveal(location.hash);
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open], .unprinted)");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
