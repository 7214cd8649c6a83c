package dev.baton.core.queue;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class FailureTextTest {
    @Test
    void aSmallChainReadsAsJavaPrintsIt() {
        Throwable cause = withFrames(new IOException("disk full"), "write", "save", "main");
        Throwable failure = withFrames(new IllegalStateException("not saved", cause), "save", "main");

        String text = FailureText.of(failure);

        assertThat(FailureText.reasonIn(text)).contains("java.lang.IllegalStateException: not saved");
        assertThat(FailureText.stackTraceIn(text).orElseThrow())
                .isEqualToNormalizingNewlines(
                        Throwables.getStackTraceAsString(failure).stripTrailing());
    }

    @Test
    void theRootCauseSurvivesWhateverWrapsIt() {
        Throwable failure = withFrames(new IOException("the root"), "origin");
        for (int i = 0; i < 50; i++) {
            String[] frames = Collections.nCopies(500, "wrapper" + i).toArray(String[]::new);
            failure = withFrames(new RuntimeException("\uD83D\uDE00".repeat(10_000), failure), frames);
            for (int j = 0; j < 5; j++) {
                failure.addSuppressed(new IOException("x".repeat(10_000)));
            }
        }

        String text = FailureText.of(failure);

        assertThat(FailureText.reasonIn(text).orElseThrow().codePoints()).hasSize(FailureText.LONGEST_REASON);
        assertThat(FailureText.stackTraceIn(text).orElseThrow())
                .hasSizeLessThanOrEqualTo(StackTraces.LONGEST)
                .contains("wrapper49", "\tSuppressed: java.io.IOException", "... 43 more causes")
                .endsWith("Caused by: java.io.IOException: the root\n\tat App.origin(App.java:1)");
        assertThat(text.codePoints()).noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    }

    @Test
    void aCycleOfCausesIsPrintedOnce() {
        Throwable first = new IOException("first");
        first.initCause(new IOException("second", first));

        assertThat(StackTraces.print(first)).containsOnlyOnce(": first").containsOnlyOnce(": second");
    }

    @Test
    void causesThatNeverEndAreCutOff() {
        assertThat(StackTraces.print(new Endless())).contains("more causes");
    }

    @Test
    void anExceptionWhoseMethodsThrowIsNamedByItsClass() {
        String text = FailureText.of(new Broken());

        assertThat(FailureText.reasonIn(text)).contains(Broken.class.getName());
        assertThat(FailureText.stackTraceIn(text)).contains(Broken.class.getName());
    }

    @Test
    void aSeparatorInAReasonStaysText() {
        String reason = "a\u001eb";

        assertThat(FailureText.reasonIn(FailureText.of(reason))).contains(reason);
        assertThat(FailureText.stackTraceIn(FailureText.of(reason))).isEmpty();
        assertThat(FailureText.reasonIn(FailureText.of(new IOException(reason))))
                .contains("java.io.IOException: " + reason);
        assertThat(FailureText.of("plain")).isEqualTo("plain");
    }

    private static Throwable withFrames(Throwable failure, String... methods) {
        StackTraceElement[] frames = new StackTraceElement[methods.length];
        for (int i = 0; i < methods.length; i++) {
            frames[i] = new StackTraceElement("App", methods[i], "App.java", 1);
        }
        failure.setStackTrace(frames);
        return failure;
    }

    private static final class Endless extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable getCause() {
            return new Endless();
        }
    }

    private static final class Broken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Override
        public String getMessage() {
            throw new StackOverflowError();
        }

        @Override
        public synchronized Throwable getCause() {
            throw new IllegalStateException();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            return new StackTraceElement[1];
        }
    }
}
