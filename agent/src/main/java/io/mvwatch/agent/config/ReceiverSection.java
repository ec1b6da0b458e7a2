package io.mvwatch.agent.config;

import io.mvwatch.alerting.notify.Channel;
import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.checks.finding.Severity;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.stream.Stream;

/** Reads an entry of {@code receivers}. */
final class ReceiverSection {
    private ReceiverSection() {}

    static Receiver read(Value entry) {
        entry.allowing("name", "webhook", "slack", "email", "severity", "labels", "proxy");
        if (Stream.of("webhook", "slack", "email")
                        .filter(kind -> entry.get(kind).isPresent())
                        .count()
                != 1) {
            throw entry.wrong("needs exactly one of webhook, slack and email in each entry");
        }
        return new Receiver(
                entry.get("name").text(),
                channel(entry),
                entry.get("severity").or(Severity.WARNING, value -> value.choice(Severity.class)),
                ViewRules.labels(entry.get("labels")),
                entry.get("proxy").optional(ReceiverSection::proxy));
    }

    private static Receiver.Proxy proxy(Value value) {
        String form = "must be like http://host:3128, http://user:password@host:3128 or socks5://host:1080";
        try {
            URI url = new URI(value.secret().reveal());
            if (url.getHost() == null
                    || url.getPort() < 0
                    || !String.valueOf(url.getScheme()).matches("http|socks5")) {
                throw value.wrong(form);
            }
            String[] login = url.getUserInfo() == null
                    ? new String[0]
                    : url.getUserInfo().split(":", 2);
            return new Receiver.Proxy(
                    url.getScheme().equals("socks5"),
                    url.getHost(),
                    url.getPort(),
                    login.length > 0 ? login[0] : null,
                    login.length > 1 ? new Secret(login[1]) : null);
        } catch (URISyntaxException e) {
            throw value.wrong(form);
        }
    }

    private static Channel channel(Value entry) {
        if (entry.get("webhook").isPresent()) {
            Value webhook = entry.get("webhook").allowing("url", "token");
            return new Channel.Webhook(
                    WebSection.httpUrl(webhook.get("url")), webhook.get("token").optional(Value::secret));
        }
        if (entry.get("slack").isPresent()) {
            return new Channel.Slack(
                    WebSection.httpUrl(entry.get("slack").allowing("url").get("url")));
        }
        Value email = entry.get("email")
                .allowing("host", "port", "encryption", "user", "password", "from", "to", "row-values");
        Channel.Encryption encryption = email.get("encryption")
                .or(Channel.Encryption.STARTTLS, value -> value.choice(Channel.Encryption.class));
        int usualPort = switch (encryption) {
            case STARTTLS -> 587;
            case TLS -> 465;
            case NONE -> 25;
        };
        if (email.get("user").isPresent() != email.get("password").isPresent()) {
            throw email.wrong("needs user and password together");
        }
        if (email.get("to").items().isEmpty()) {
            throw email.get("to").wrong("is required");
        }
        return new Channel.Email(
                email.get("host").text(),
                email.get("port").or(usualPort, port -> (int) port.number(1, 65_535)),
                encryption,
                email.get("user").optional(user -> user.secret().reveal()),
                email.get("password").optional(Value::secret),
                address(email.get("from")),
                email.get("to").items().stream().map(ReceiverSection::address).toList(),
                email.get("row-values").or(false, Value::flag));
    }

    private static String address(Value value) {
        if (!value.text().matches("[^\\s@<>,;]+@[^\\s@<>,;]+|[^<>@\\r\\n]*<[^\\s@<>,;]+@[^\\s@<>,;]+>")) {
            throw value.wrong("must be one address, as in data@example.com; several go in a list");
        }
        return value.text();
    }
}
