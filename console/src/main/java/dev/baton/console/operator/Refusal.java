package dev.baton.console.operator;

/** An ordinary reason why what an operator asked for was not done, such as that the thing named is not there. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }
}
