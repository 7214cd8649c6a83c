package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.DataLoss;
import dev.baton.Page;
import dev.baton.console.operator.Refusal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** What the commands that look at a server share: their options, their output, and asking before harm. */
abstract class OperatorCommand extends ServerOptions {
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print an array of JSON objects.")
    boolean json;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    /** Prints what a job finds on the server. It relies on nothing that it stores, so the server may evict. */
    final void print(Function<Session, Stream<? extends Map<String, ?>>> job) {
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            print(job.apply(session).toList());
        }
    }

    final void print(List<? extends Map<String, ?>> rows) {
        spec.commandLine()
                .getOut()
                .append(json ? Output.json(rows) : Output.table(rows))
                .flush();
    }

    /** As {@link #print(Function)}, for a part of a long list. */
    final void printPage(Function<Session, Page<Map<String, Object>>> job) {
        try (Session session = connect(DataLoss.ON_EVICTION)) {
            printPage(job.apply(session));
        }
    }

    /** In JSON the last row has the cursor, so that a script needs only the output. */
    final void printPage(Page<Map<String, Object>> page) {
        List<Map<String, Object>> rows = page.items();
        if (json) {
            page.next().ifPresent(cursor -> rows.get(rows.size() - 1).put("next", cursor));
            print(rows);
        } else {
            print(rows);
            page.next().ifPresent(cursor -> note("There may be more. Go on with --after=" + cursor));
        }
    }

    /** Says something on standard error, so that it stays out of the rows. */
    final void note(String text) {
        PrintWriter err = spec.commandLine().getErr();
        err.println(Output.escape(text));
        err.flush();
    }

    /** The option of a command that destroys something. */
    static final class Consent {
        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask first.")
        boolean given;

        void require(String question) {
            if (given) {
                return;
            }
            System.err.print(Output.escape(question) + " [y/N] ");
            Scanner answers = new Scanner(System.in, UTF_8);
            if (!answers.hasNextLine() || !answers.nextLine().strip().matches("(?i)y|yes")) {
                throw new Refusal("Nothing was changed. Answer y, or give --yes");
            }
        }
    }
}
