// The picture of a DAG: operands above their users.

const NODE_HEIGHT = 38;
const LAYER_HEIGHT = 76;
const NODE_GAP = 14;
const CHARACTER_WIDTH = 7.3;
const LONGEST_LABEL = 34;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/** A node's text in two short lines: its results, and its operation. */
function label(text) {
  const cut = text.indexOf(" = ");
  return (cut < 0 ? [text, ""] : [text.slice(0, cut), text.slice(cut + 3)])
    .map(line => line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL - 1)}…` : line);
}

/** Gives each node a box. A node lies one layer above its highest user, as near to its users as there is room. */
function layOut(nodes) {
  const boxes = new Map(nodes.map(node => {
    const lines = label(node.text);
    const width = Math.max(...lines.map(line => line.length)) * CHARACTER_WIDTH + 16;
    return [node.id, { node, lines, width, layer: 0, users: [] }];
  }));
  const layers = [];
  for (const box of [...boxes.values()].reverse()) {
    (layers[box.layer] ??= []).push(box);
    box.node.operands.forEach((edge, index) => {
      const operand = boxes.get(edge.node);
      if (operand) {
        operand.layer = Math.max(operand.layer, box.layer + 1);
        operand.users.push({ box, kind: edge.kind, port: (index + 1) / (box.node.operands.length + 1) });
      }
    });
  }
  layers.forEach((layer, depth) => {
    for (const box of layer) {
      const sum = box.users.reduce((total, use) => total + portOf(use), 0);
      box.wanted = sum / Math.max(1, box.users.length) - box.width / 2;
      box.y = (layers.length - 1 - depth) * LAYER_HEIGHT;
    }
    layer.sort((a, b) => a.wanted + a.width / 2 - b.wanted - b.width / 2);
    let free = -Infinity;
    for (const box of layer) {
      box.x = Math.max(box.wanted, free);
      free = box.x + box.width + NODE_GAP;
    }
    const drift = layer.reduce((total, box) => total + box.x - box.wanted, 0) / layer.length;
    layer.forEach(box => box.x -= drift);
  });
  return [...boxes.values()];
}

function portOf({ box, port }) {
  return box.x + box.width * port;
}

function drawEdge(operand, use) {
  const [x1, y1] = [operand.x + operand.width / 2, operand.y + NODE_HEIGHT];
  const [x2, y2] = [portOf(use), use.box.y];
  // A long edge swings out, so that it does not hide behind the nodes on its way.
  const swing = y2 - y1 > LAYER_HEIGHT ? (use.port < 0.5 ? -1 : 1) * Math.min(160, (y2 - y1) / 2) : 0;
  const middle = (y1 + y2) / 2;
  return shape("path", {
    class: `edge ${use.kind.toLowerCase()}`,
    d: `M${x1},${y1} C${x1 + swing},${middle} ${x2 + swing},${middle} ${x2},${y2}`,
  });
}

function drawNode(box) {
  return shape("g", { class: "node", transform: `translate(${box.x},${box.y})` },
    shape("title", {}, box.node.text),
    shape("rect", { width: box.width, height: NODE_HEIGHT, rx: 5 }),
    ...box.lines.map((line, i) => shape("text", { x: box.width / 2, y: 15 + 15 * i }, line)));
}

/** The DAGs of a function, with a choice of phase and block. */
class DagPicture {
  constructor(phases) {
    this.phases = phases;
    this.phase = element("select", "phase", ...phases.map(phase => new Option(phase.name)));
    this.block = element("select", "block");
    this.zoom = Object.assign(element("input", ""), { type: "range", min: 10, max: 100, value: 100 });
    this.scroller = element("div", "scroller");
    const tools = element("div", "tools",
      element("label", "", "Phase", this.phase),
      element("label", "", "Block", this.block),
      element("label", "", "Zoom ", this.zoom),
      ...["value", "chain", "glue"].map(kind => element("span", `key ${kind}`, kind)));
    this.node = element("div", "pipeline", tools, this.scroller);
    this.phase.onchange = () => {
      this.listBlocks();
      this.light(true);
    };
    this.block.onchange = () => this.draw();
    this.zoom.oninput = () => this.scale();
    this.listBlocks();
  }

  get graphs() {
    return this.phases[this.phase.selectedIndex].graphs;
  }

  listBlocks() {
    const chosen = Math.max(0, Math.min(this.block.selectedIndex, this.graphs.length - 1));
    this.block.replaceChildren();
    this.graphs.forEach(graph => this.block.add(new Option(`${graph.block} (${graph.nodes.length} nodes)`)));
    this.block.selectedIndex = chosen;
    this.draw();
  }

  draw() {
    this.boxes = layOut(this.graphs[this.block.selectedIndex]?.nodes ?? []);
    const margin = 120;
    const left = this.boxes.reduce((least, box) => Math.min(least, box.x), 0) - margin;
    this.width = this.boxes.reduce((most, box) => Math.max(most, box.x + box.width), 0) + margin - left;
    this.height = this.boxes.reduce((most, box) => Math.max(most, box.y), 0) + LAYER_HEIGHT;
    this.picture = shape("svg", { viewBox: `${left} ${-NODE_GAP} ${this.width} ${this.height}` });
    this.boxes.forEach(box => box.users.forEach(use => this.picture.append(drawEdge(box, use))));
    for (const box of this.boxes) {
      box.shape = this.picture.appendChild(drawNode(box));
      box.shape.onclick = () => trace.follow(box.node.source, this);
    }
    this.scroller.replaceChildren(this.picture);
    this.scale();
    this.light(false);
  }

  scale() {
    this.picture.setAttribute("width", this.width * this.zoom.value / 100);
    this.picture.setAttribute("height", this.height * this.zoom.value / 100);
  }

  light(scroll) {
    const isLit = node => trace.isLit(node.source);
    const holder = this.graphs.findIndex(graph => graph.nodes.some(isLit));
    if (scroll && holder >= 0 && !this.boxes.some(box => isLit(box.node))) {
      this.block.selectedIndex = holder;
      this.draw();
    }
    this.boxes.forEach(box => box.shape.classList.toggle("lit", isLit(box.node)));
    if (scroll) {
      this.boxes.findLast(box => isLit(box.node))?.shape.scrollIntoView({ block: "center", inline: "center" });
    }
  }
}

