package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;

/** The one JSON mapper. */
final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    /** JSON, gzipped and in base 64. That is small, and has no character that means anything in HTML. */
    static String pack(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            MAPPER.writeValue(out, value);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** Reads what this mapper has written. */
    static JsonNode read(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
