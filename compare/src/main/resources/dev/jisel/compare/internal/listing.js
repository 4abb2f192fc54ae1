// Listings. Users' text enters the page only as text nodes, never as markup.

const LINE_HEIGHT = 17;

const byId = id => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** The value that the page holds as gzipped JSON, or null if that place is empty. */
async function unpack(id) {
  const text = atob(byId(`data-${id}`).textContent);
  if (!text) {
    return null;
  }
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The line of IR that is being followed, and the views that show what it became. */
const trace = {
  source: 0,
  views: [],

  /** The view in which the click was stays where it is; the others scroll to the line. */
  follow(source, origin) {
    this.source = source === this.source ? 0 : source;
    this.views.forEach(view => view.light(view !== origin));
  },

  isLit(source) {
    return source !== 0 && source === this.source;
  },
};

/** A titled list that draws only the rows in sight. A row is a list of [text, source, place] cells. */
class Listing {
  constructor(title, rows, cellClass = () => "") {
    this.rows = rows;
    this.drawn = new Map();
    this.cellClass = cellClass;
    this.count = element("span", "");
    this.heading = element("button", "", title, this.count);
    this.lines = element("div", "lines");
    this.lines.style.height = `${rows.length * LINE_HEIGHT}px`;
    if (rows[0]?.length === 1) {
      this.lines.style.width = `${rows.reduce((widest, [[text, , place = ""]]) => Math.max(widest, text.length + place.length), 0) + 4}ch`;
    }
    this.scroller = element("div", "scroller", this.lines);
    this.scroller.onscroll = () => this.draw();
    this.node = element("div", "column", this.heading, this.scroller);
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  static of(title, lines) {
    return new Listing(title, lines.map(line => [line]));
  }

  /** Rows that stay in sight keep their elements, or scrolling would lose a click and a selection. */
  draw() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / LINE_HEIGHT));
    const end = Math.min(this.rows.length, first + Math.ceil(this.scroller.clientHeight / LINE_HEIGHT) + 1);
    for (const [index, node] of this.drawn) {
      if (index < first || index >= end) {
        node.remove();
        this.drawn.delete(index);
      }
    }
    for (let index = end - 1; index >= first; index--) {
      if (!this.drawn.has(index)) {
        this.drawn.set(index, this.lines.insertBefore(this.row(index), this.drawn.get(index + 1) ?? null));
      }
    }
  }

  row(index) {
    const cells = this.rows[index].map((cell, side) => this.cell(cell, this.cellClass(index, side)));
    const node = cells.length === 1 ? cells[0] : element("div", "line split", ...cells);
    node.style.top = `${index * LINE_HEIGHT}px`;
    return node;
  }

  cell([text, source, place], className) {
    const node = element("div", `line ${className}`, text || " ", ...place ? [element("span", "place", `  ${place}`)] : []);
    node.classList.toggle("lit", trace.isLit(source));
    if (source !== 0) {
      node.classList.add("traced");
      // A drag that selects text is no click.
      node.onclick = () => getSelection().isCollapsed && trace.follow(source, this);
    }
    return node;
  }

  light(scroll) {
    const lit = this.rows.flatMap((row, index) => row.some(([, source]) => trace.isLit(source)) ? [index] : []);
    this.count.textContent = lit.length ? `${lit.length} lit` : "";
    if (scroll && lit.length) {
      this.scroller.scrollTop = lit[0] * LINE_HEIGHT - this.scroller.clientHeight / 3;
    }
    this.lines.replaceChildren();
    this.drawn.clear();
    this.draw();
  }
}

