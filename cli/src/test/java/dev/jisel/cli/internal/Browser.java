package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Headless Chromium, driven through the DevTools protocol on a pipe. It can resolve no host name. */
final class Browser implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final Scanner replies;
    private final List<String> faults = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();
    private String session;
    private int calls;

    Browser(Path profile) throws IOException {
        Tools.require("chromium");
        process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null",
                        "sh",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--remote-debugging-pipe",
                        "--user-data-dir=" + profile)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        // A browser that hangs ends the test by closing the pipe.
        CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(process::destroyForcibly);
        replies = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
        String page = call("Target.createTarget", Map.of("url", "about:blank"))
                .get("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", page, "flatten", true))
                .get("sessionId")
                .asText();
        call("Runtime.enable", Map.of());
        call("Network.enable", Map.of());
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1400, "height", 640, "deviceScaleFactor", 1, "mobile", false));
    }

    private JsonNode call(String method, Map<String, Object> parameters) throws IOException {
        Map<String, Object> message = new HashMap<>(Map.of("id", ++calls, "method", method, "params", parameters));
        if (session != null) {
            message.put("sessionId", session);
        }
        process.getOutputStream().write((JSON.writeValueAsString(message) + "\0").getBytes(UTF_8));
        process.getOutputStream().flush();
        while (true) {
            JsonNode reply = JSON.readTree(replies.next());
            if (reply.path("id").asInt() == calls) {
                return reply.path("result");
            }
            switch (reply.path("method").asText()) {
                case "Runtime.exceptionThrown" -> faults.add(reply.toString());
                case "Network.requestWillBeSent" ->
                    requests.add(reply.at("/params/request/url").asText());
                default -> {}
            }
        }
    }

    void open(Path page) throws IOException {
        call("Page.navigate", Map.of("url", page.toUri().toString()));
    }

    /** The value of a JavaScript expression, once the next frame is drawn. */
    JsonNode evaluate(String expression) throws IOException {
        String later =
                "new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => " + expression + ")";
        return call("Runtime.evaluate", Map.of("expression", later, "awaitPromise", true, "returnByValue", true))
                .at("/result/value");
    }

    private static String visible(String selector) throws IOException {
        return "[...document.querySelectorAll(" + JSON.writeValueAsString(selector)
                + ")].filter(node => node.checkVisibility())";
    }

    /** The texts of the visible elements. */
    List<String> texts(String selector) throws IOException {
        List<String> texts = new ArrayList<>();
        evaluate(visible(selector) + ".map(node => node.textContent)").forEach(text -> texts.add(text.asText()));
        return texts;
    }

    void await(String selector) throws IOException {
        for (int frames = 0; texts(selector).isEmpty(); frames++) {
            assertThat(faults).isEmpty();
            assertThat(frames).as("frames without %s", selector).isLessThan(600);
        }
    }

    /** Clicks with the mouse on the first visible element that contains a text. */
    void click(String selector, String text) throws IOException {
        await(selector);
        JsonNode box = evaluate("{ const node = " + visible(selector) + ".find(node => node.textContent.includes("
                + JSON.writeValueAsString(text)
                + ")); node.scrollIntoView({block: 'center'}); return node.getBoundingClientRect().toJSON(); }");
        assertThat(box.has("x")).as("%s with %s", selector, text).isTrue();
        for (String type : List.of("mousePressed", "mouseReleased")) {
            call(
                    "Input.dispatchMouseEvent",
                    Map.of(
                            "type",
                            type,
                            "button",
                            "left",
                            "clickCount",
                            1,
                            "x",
                            box.get("x").asDouble() + 5,
                            "y",
                            box.get("y").asDouble() + box.get("height").asDouble() / 2));
        }
    }

    void type(String text) throws IOException {
        call("Input.insertText", Map.of("text", text));
    }

    void screenshot(Path file) throws IOException {
        evaluate("0");
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(call("Page.captureScreenshot", Map.of())
                                .get("data")
                                .asText()));
    }

    /** The exceptions that the page has thrown. */
    List<String> faults() {
        return faults;
    }

    /** The addresses that the page has asked for. */
    List<String> requests() {
        return requests;
    }

    @Override
    public void close() throws IOException {
        // Chromium ends when its pipe does.
        process.getOutputStream().close();
        process.onExit().join();
    }
}
