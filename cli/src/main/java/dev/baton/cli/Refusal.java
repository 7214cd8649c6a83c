package dev.baton.cli;

/** An ordinary reason why a command has not done its job. */
final class Refusal extends dev.baton.console.operator.Refusal {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
        super(message);
    }
}
