// One function: its IR beside the stages, the diff or the DAG.

/** A stage as lines, be it MIR or a DAG for each block. */
function linesOf(stage) {
  return stage.lines.concat(stage.graphs.flatMap(graph =>
    [[`${graph.block}:`, 0], ...graph.nodes.map(node => [`  ${node.text}`, node.source])]));
}

function pipeline(title, outcome, stages, assembly) {
  const listings = stages.map(stage => Listing.of(stage.name, linesOf(stage)));
  if (!outcome.error) {
    listings.push(Listing.of("assembly", assembly));
  }
  for (const listing of listings) {
    listing.heading.title = "Fold or unfold this stage";
    listing.heading.onclick = () => {
      listing.node.classList.toggle("folded");
      listing.light(true);
    };
  }
  const summary = outcome.error
    ? element("span", "reason", `cannot compile it: ${outcome.error}`)
    : element("span", "", `${outcome.instructions} instructions, ${outcome.bytes} bytes, ${outcome.spills} spills`);
  const columns = element("div", "columns", ...listings.map(listing => listing.node));
  return { node: element("div", "pipeline", element("h2", "", title, summary), columns), listings };
}

function diffListing(report, { left, right, pairs }) {
  const absent = ["", 0];
  return new Listing(
    `${report.left} beside ${report.right}; other names for registers and labels are no difference`,
    pairs.map(([l, r]) => [left[l] ?? absent, right[r] ?? absent]),
    (row, side) => pairs[row][2] || pairs[row][side] < 0 ? "" : ["removed", "added"][side]);
}

/** Unpacks a function, and returns what shows it. */
async function loadDetail(report, index) {
  const row = report.functions[index];
  const [code, ...packed] = await Promise.all(["code", ...SIDES].map(part => unpack(`${part}-${index}`)));
  const stages = packed.map(list => list ?? []);
  const phases = (stages.find(list => list.some(stage => stage.graphs.length)) ?? [])
    .filter(stage => stage.graphs.length);
  const alone = view => ({ nodes: [view.node], views: [view] });
  const tabs = {
    stages() {
      const sides = SIDES.map((side, i) => pipeline(report[side], row[side], stages[i], code.diff[side]));
      return { nodes: sides.map(side => side.node), views: sides.flatMap(side => side.listings) };
    },
    diff: () => alone(diffListing(report, code.diff)),
    dag: () => alone(new DagPicture(phases)),
  };
  const ir = Listing.of("LLVM IR", code.ir);

  function open(tab) {
    const { nodes, views } = tabs[tab]();
    Object.keys(tabs).forEach(other => byId(`show-${other}`).ariaPressed = other === tab);
    byId("view").replaceChildren(...nodes);
    trace.views = [ir, ...views];
    trace.views.forEach(view => view.light(view !== ir));
  }

  return () => {
    trace.source = 0;
    byId("name").textContent = `@${row.name}`;
    byId("ir").replaceChildren(ir.node);
    Object.keys(tabs).forEach(tab => byId(`show-${tab}`).onclick = () => open(tab));
    byId("show-dag").disabled = phases.length === 0;
    byId("show-dag").title = phases.length === 0 ? "Only the side dag has DAGs to show" : "";
    open("stages");
  };
}

