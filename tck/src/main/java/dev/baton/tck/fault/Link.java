package dev.baton.tck.fault;

import dev.baton.Baton;
import java.util.function.Consumer;

/** One client's path to the servers. An aimed fault strikes once, at the next call that fits. */
public interface Link {
    /** Opens a client on the backend under test that uses this link. */
    default Baton client() {
        return client(builder -> {});
    }

    /** Opens a client with other settings. */
    Baton client(Consumer<Baton.Builder> settings);

    /** The call runs, and its connection is cut in place of the reply. */
    Fault dropReply(Aim aim);

    /** The connection is cut, and the call does not reach the server. */
    Fault cutBefore(Aim aim);

    /** The call, and perhaps others behind it, waits for {@link Fault#release}, even if its connection ends. */
    Fault holdRequest(Aim aim);

    /** The call runs, and its reply, and perhaps others behind it, waits for {@link Fault#release}. */
    Fault holdReply(Aim aim);

    /** The call runs as usual, and {@link Fault#release} runs a copy of it. */
    Fault copyRequest(Aim aim);

    /** Pub/sub messages are lost until {@link Fault#release}. */
    Fault loseMessages();

    /** Pub/sub messages wait for {@link Fault#release}. */
    Fault delayMessages();

    /** Nothing moves in either direction until {@link #heal}. It strikes when something has to wait. */
    Fault stall();

    /** Connections are cut, and new ones fail until {@link #heal}. It strikes when it cuts or refuses one. */
    Fault cutOff();

    /** Ends {@link #stall} and {@link #cutOff}. */
    void heal();

    /** Cuts the open connections. The client may connect again at once. */
    void cut();

    /** Returns how many connections are open. */
    int connections();

    /** Returns how many channels are subscribed, over all open connections, not counting those to sentinels. */
    int subscriptions();

    /** Returns how many script calls have run. */
    long calls();
}
