package io.mvwatch.agent.config;

/** The configuration cannot be used. The message names the place and the fix, and never a secret. */
public final class ConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigurationException(String sentence) {
        super(sentence);
    }
}
