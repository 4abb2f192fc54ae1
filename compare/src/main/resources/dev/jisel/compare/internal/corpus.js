// The address says what is shown: #N is the page of the Nth file, anything else the tables.

function addCell(row, tag, text, isNumber, file) {
  const cell = row.appendChild(document.createElement(tag));
  const holder = file >= 0 && byId(`data-page-${file}`).textContent ? cell.appendChild(document.createElement("a")) : cell;
  holder.textContent = text;
  holder.href = `#${file}`;
  cell.classList.toggle("words", !isNumber);
}

for (const { title, numbers, headings, rows } of await unpack("tables")) {
  byId("tables").appendChild(document.createElement("h2")).textContent = title;
  const table = byId("tables").appendChild(document.createElement("table"));
  const head = table.createTHead().insertRow();
  headings.forEach((text, i) => addCell(head, "th", text, i < numbers, -1));
  const body = table.createTBody();
  for (const { file, cells } of rows) {
    const row = body.insertRow();
    cells.forEach((text, i) => addCell(row, "td", text, i < numbers, headings[i] === "file" ? file : -1));
  }
}

byId("filter").addEventListener("input", ({ target }) => {
  for (const row of byId("tables").querySelectorAll("tbody tr")) {
    row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
  }
});

async function route() {
  const address = location.hash;
  const page = /^#\d+$/.test(address) && byId(`data-page-${address.slice(1)}`) && await unpack(`page-${address.slice(1)}`);
  if (address === location.hash) {
    byId("file").querySelector("iframe")?.remove();
    if (page) {
      // Without a base of its own, the frame's links would lead to this page.
      const frame = document.createElement("iframe");
      frame.srcdoc = page.replace("<head>", '<head><base href="about:srcdoc">');
      byId("file").append(frame);
    }
    byId("corpus").hidden = Boolean(page);
    byId("file").hidden = !page;
  }
}

addEventListener("hashchange", route);
await route();
