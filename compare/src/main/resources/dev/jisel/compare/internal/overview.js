// The table of all functions.

const SIDES = ["left", "right"];
const whole = value => value.toLocaleString("en");
const MEASURES = [
  { key: "instructions", title: "Instructions", format: whole },
  { key: "bytes", title: "Bytes", format: whole },
  { key: "spills", title: "Spills", format: whole },
  { key: "frameSize", title: "Frame", format: whole },
  { key: "compileNanos", title: "Time (ms)", format: value => (value / 1e6).toFixed(2) },
];

/** The columns of figures. A value is NaN where a side cannot compile the function. */
function figureColumns(report) {
  const columns = MEASURES.flatMap(({ key, format }) => [
    { title: report.left, value: row => row.left[key] ?? NaN, format, first: true },
    { title: report.right, value: row => row.right[key] ?? NaN, format },
    {
      title: "Δ",
      value: row => row.right[key] - row.left[key],
      format: value => (value > 0 ? "+" : "") + format(value),
      signed: true,
    },
  ]);
  return [...columns, { title: "lines", value: row => row.changedLines ?? NaN, format: whole, first: true }];
}

function figureCells(columns, row) {
  return columns.map(column => {
    const value = column.value(row);
    const cell = element("td", column.first ? "first" : "", Number.isNaN(value) ? "–" : column.format(value));
    if (column.signed && value) {
      cell.classList.add(value > 0 ? "bad" : "good");
    }
    return cell;
  });
}

function link(report, index) {
  const name = report.functions[index].name;
  return Object.assign(element("a", "", name), { href: `#${index}`, title: name });
}

function functionRow(report, columns, index) {
  const row = report.functions[index];
  const reasons = SIDES.filter(side => row[side].error)
    .map(side => element("div", "reason", `${report[side]} cannot compile it: ${row[side].error}`));
  return element("tr", "", element("td", "name", link(report, index), ...reasons), ...figureCells(columns, row));
}

function showRun(report) {
  const { run } = report;
  const ending = side => run[side].status === null
    ? `${report[side]} does not end in time`
    : `${report[side]} exits with status ${run[side].status}`;
  const output = run.left.output === run.right.output ? "the same" : "different";
  const culprit = report.functions.findIndex(row => row.name === run.function);
  byId("run").hidden = false;
  byId("run").append(
    element("b", run.match && !run.wrong.length ? "good" : "bad", run.match ? "The runs agree: " : "The runs differ: "),
    `${ending("left")}, ${ending("right")}, and the output is ${output}. ${run.finding} `,
    culprit < 0 ? "" : link(report, culprit));
}

function showCheck({ check }) {
  const count = check.findings.length;
  byId("check").hidden = false;
  byId("check").append(
    element("b", count ? "bad" : "good", `Findings of the check: ${count}. `),
    `Functions checked: ${check.checked} of ${check.checked + Object.keys(check.unchecked).length}.`,
    ...check.findings.map(finding => element("pre", "", finding.text)));
}

function buildOverview(report) {
  const table = document.querySelector("table");
  const columns = figureColumns(report);
  const rows = report.functions.map((row, index) => ({ row, node: functionRow(report, columns, index) }));

  function heading(title, className, firstOrder, compare) {
    const cell = element("th", className, element("button", "", title));
    cell.onclick = () => {
      const order = { ascending: "descending", descending: "ascending" }[cell.ariaSort] ?? firstOrder;
      table.querySelectorAll("th").forEach(other => other.ariaSort = null);
      cell.ariaSort = order;
      rows.sort((a, b) => compare(a.row, b.row, order === "ascending" ? 1 : -1));
      rows.forEach(({ node }) => table.tBodies[0].append(node));
    };
    return cell;
  }

  const byFigure = ({ value }) => (a, b, sign) =>
    Number.isNaN(value(a)) - Number.isNaN(value(b)) || sign * (value(a) - value(b)) || 0;
  table.tHead.append(
    element("tr", "",
      element("th", ""),
      ...MEASURES.map(({ title }) => Object.assign(element("th", "first", title), { colSpan: 3 })),
      element("th", "first", "Changed")),
    element("tr", "",
      heading("Function", "name", "ascending", (a, b, sign) => sign * a.name.localeCompare(b.name)),
      ...columns.map(column => heading(column.title, column.first ? "first" : "", "descending", byFigure(column)))));
  rows.forEach(({ node }) => table.tBodies[0].append(node));
  const total = `Total of ${report.totals.functions} that both compile`;
  table.tFoot.append(element("tr", "", element("td", "name", total), ...figureCells(columns, report.totals)));

  byId("filter").oninput = ({ target }) =>
    rows.forEach(({ row, node }) => node.hidden = !row.name.toLowerCase().includes(target.value.toLowerCase()));
  document.title = byId("title").textContent = `${report.file}: ${report.left} against ${report.right}`;
  if (report.run) {
    showRun(report);
  }
  if (report.check) {
    showCheck(report);
  }
}

