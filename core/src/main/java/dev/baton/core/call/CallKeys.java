package dev.baton.core.call;

/** Names the keys that the call path adds to a script's own. */
public interface CallKeys {
    /** Returns the key of a receipt, beside any key of an object. */
    String receipt(String key, String id);

    /** Returns a key that is never written, on the same server as another, which may be an application's. */
    String absentKeyBeside(String key);

    /** Returns a key that is never written, with this hash tag, by which a reading of the clock is routed. */
    String clockKey(String tag);

    /** Returns a key of a {@link KeyspaceProof}, with this hash tag. */
    String proofKey(String tag);
}
