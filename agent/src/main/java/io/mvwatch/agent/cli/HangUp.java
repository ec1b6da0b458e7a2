package io.mvwatch.agent.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** SIGHUP. Java's only handle on signals is {@code sun.misc.Signal}, which cannot be named without a compiler warning. */
final class HangUp {
    private static final Logger LOG = LoggerFactory.getLogger(HangUp.class);

    private HangUp() {}

    /** The action runs in place of ending the process. */
    static void onSignal(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object previous = signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
            if (handler.getField("SIG_IGN").get(null).equals(previous)) {
                LOG.warn(
                        "SIGHUP cannot reload the configuration, since the agent was started with it ignored, as by nohup");
            }
        } catch (ReflectiveOperationException e) {
            LOG.warn("SIGHUP cannot reload the configuration on this system");
        }
    }
}
