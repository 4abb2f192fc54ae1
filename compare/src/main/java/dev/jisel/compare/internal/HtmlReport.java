package dev.jisel.compare.internal;

import dev.jisel.testkit.internal.check.Resources;
import dev.jisel.testkit.internal.check.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a comparison as one page. Each function's data is packed on its own and unpacked only when it is shown, so a
 * large module opens at once.
 */
public final class HtmlReport {
    private HtmlReport() {}

    public static byte[] write(Comparison comparison, @Nullable Trial trial, @Nullable Verdict verdict) {
        StringBuilder data = new StringBuilder();
        embed(data, "report", Json.pack(JsonReport.tree(comparison, trial, verdict)));
        for (int i = 0; i < comparison.rows.size(); i++) {
            Comparison.Row row = comparison.rows.get(i);
            embed(
                    data,
                    "code-" + i,
                    Json.pack(Map.of("ir", Line.of(comparison.input, row.function()), "diff", row.diff())));
            embed(data, "left-" + i, row.left().stages());
            embed(data, "right-" + i, row.right().stages());
        }
        String script = Resources.read(HtmlReport.class, "listing.js")
                + Resources.read(HtmlReport.class, "graph.js")
                + Resources.read(HtmlReport.class, "overview.js")
                + Resources.read(HtmlReport.class, "detail.js")
                + Resources.read(HtmlReport.class, "main.js");
        return assemble("page.html", script, data);
    }

    static byte[] assemble(String body, String script, CharSequence data) {
        return Resources.read(HtmlReport.class, "skeleton.html")
                .replace("<!-- body -->\n", Resources.read(HtmlReport.class, body))
                .replace("<!-- style -->", "<style>\n" + Resources.read(HtmlReport.class, "page.css") + "</style>")
                .replace("<!-- script -->", "<script type=\"module\">\n" + script + "</script>")
                .replace("<!-- data -->", data)
                .getBytes(StandardCharsets.UTF_8);
    }

    static void embed(StringBuilder page, String id, String packed) {
        page.append("<script type=\"application/gzip\" id=\"data-")
                .append(id)
                .append("\">")
                .append(packed)
                .append("</script>\n");
    }
}
