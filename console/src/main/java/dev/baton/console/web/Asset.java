package dev.baton.console.web;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import dev.baton.console.http.ConsoleResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A file that the pages need, made of one or more from the jar. */
final class Asset {
    static final Asset STYLESHEET = new Asset(
            "console.css",
            "text/css; charset=utf-8",
            Stream.of("base", "frame", "components", "boxes", "tables", "charts", "dialogs", "overview", "narrow")
                    .map(part -> "style/" + part + ".css")
                    .toList());
    static final Asset SCRIPT = new Asset("console.js", "text/javascript; charset=utf-8", List.of("console.js"));
    static final Asset ICON = new Asset("icon.svg", "image/svg+xml", List.of("icon.svg"));

    private final String name;
    private final String version;
    private final ConsoleResponse response;

    private Asset(String name, String contentType, List<String> resources) {
        byte[] content = Bytes.concat(resources.stream().map(Asset::read).toArray(byte[][]::new));
        this.name = name;
        version = Hashing.murmur3_32_fixed().hashBytes(content).toString();
        response = Responses.of(Status.OK, contentType, content).withHeader("Cache-Control", "private, max-age=3600");
    }

    private static byte[] read(String resource) {
        try {
            return Resources.toByteArray(Resources.getResource(Asset.class, resource));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Optional<ConsoleResponse> at(String path) {
        return Stream.of(STYLESHEET, SCRIPT, ICON)
                .filter(asset -> asset.name.equals(path))
                .map(asset -> asset.response)
                .findFirst();
    }

    /** Returns an address that changes with the content, so that a browser may keep it. */
    String href() {
        return "./" + name + "?v=" + version;
    }
}
