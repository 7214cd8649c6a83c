package dev.baton.console.operator.doctor;

/** The outcome of one of the doctor's checks. */
public record Finding(Status status, String text) {
    public enum Status {
        OK,
        WARNING,
        /** A promise does not hold, or Baton cannot work. */
        RISK,
        /** The check could not be made. */
        UNKNOWN
    }

    static Finding ok(String found) {
        return new Finding(Status.OK, found);
    }

    static Finding of(boolean sound, Status otherwise, String found, String advice) {
        return sound ? ok(found) : new Finding(otherwise, found + ". " + advice);
    }

    static Finding notVerified(String why) {
        return new Finding(Status.UNKNOWN, "not verified: " + why);
    }
}
