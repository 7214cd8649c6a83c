package dev.baton.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** One run of the command in this process. */
record Run(int code, String out, String err) {
    static Run of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = BatonCommand.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new Run(code, out.toString(), err.toString());
    }

    static Run on(String uri, String... args) {
        return of(ObjectArrays.concat(args, "--uri=" + uri));
    }

    /** Returns some columns of the JSON rows, with a space between them. */
    List<String> columns(String... names) {
        assertThat(err).isEmpty();
        return JsonParser.parseString(out).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(row -> cells(row, names))
                .toList();
    }

    private static String cells(JsonObject row, String... names) {
        return Stream.of(names).map(name -> row.get(name).getAsString()).collect(joining(" "));
    }
}
