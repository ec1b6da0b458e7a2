package io.mvwatch.alerting.notify;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import io.mvwatch.alerting.store.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailAttachment;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import io.vertx.ext.mail.StartTLSOptions;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.HttpResponse;
import io.vertx.ext.web.client.WebClient;
import io.vertx.ext.web.client.WebClientOptions;
import io.vertx.ext.web.codec.BodyCodec;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers one message over a channel, and blocks until it is accepted. */
public final class Sender {
    private static final int TIMEOUT_SECONDS = 20;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private record WebhookBody(
            int id,
            Instant createdAt,
            String title,
            @Nullable String dashboard,
            Notice notice) {}

    /** The HTML of the stored reports. */
    public interface Attachments {
        Optional<byte[]> report(int id, boolean withRowValues);
    }

    private final Vertx vertx;
    private final WebClient web;
    private final Supplier<Optional<URI>> dashboard;
    private final Attachments attachments;

    /** The dashboard's address ends with a slash; without one, messages hold no links. */
    public Sender(Vertx vertx, Supplier<Optional<URI>> dashboard, Attachments attachments) {
        this.vertx = vertx;
        this.web = WebClient.create(
                vertx,
                new WebClientOptions()
                        .setUserAgent("mvwatch")
                        .setFollowRedirects(false)
                        .setKeepAlive(false));
        this.dashboard = dashboard;
        this.attachments = attachments;
    }

    void send(Receiver receiver, Outbox.Entry entry) throws DeliveryException, InterruptedException {
        Message message = Message.of(entry.notice());
        ProxyOptions proxy = receiver.proxy() == null ? null : options(receiver.proxy());
        if (receiver.channel() instanceof Channel.Webhook webhook) {
            String address = dashboard.get().map(URI::toString).orElse(null);
            post(
                    webhook.url(),
                    webhook.bearerToken(),
                    proxy,
                    new WebhookBody(entry.id(), entry.createdAt(), message.title(), address, entry.notice()));
        } else if (receiver.channel() instanceof Channel.Slack slack) {
            post(slack.url(), null, proxy, SlackBody.of(message, dashboard.get().orElse(null)));
        } else {
            mail((Channel.Email) receiver.channel(), proxy, message, entry.notice());
        }
    }

    private void post(Secret url, @Nullable Secret token, @Nullable ProxyOptions proxy, Object body)
            throws DeliveryException, InterruptedException {
        HttpRequest<Buffer> request = web.postAbs(url.reveal())
                .putHeader("Content-Type", "application/json")
                .proxy(proxy)
                .timeout(TimeUnit.SECONDS.toMillis(TIMEOUT_SECONDS));
        if (token != null) {
            request.bearerTokenAuthentication(token.reveal());
        }
        HttpResponse<Void> response = await(request.as(BodyCodec.none()).sendBuffer(Buffer.buffer(Json.write(body))));
        int status = response.statusCode();
        if (status / 100 != 2) {
            Duration wait = retryAfter(
                    requireNonNullElse(response.getHeader("Retry-After"), "0").strip());
            throw new DeliveryException(
                    "it answered HTTP " + status,
                    REFUSALS.contains(status),
                    Comparators.min(wait, LONGEST_RETRY_AFTER));
        }
    }

    /** The header holds seconds or a date. */
    private static Duration retryAfter(String header) {
        try {
            return header.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
        } catch (DateTimeParseException malformed) {
            return Duration.ZERO;
        }
    }

    private static ProxyOptions options(Receiver.Proxy proxy) {
        return new ProxyOptions()
                .setType(proxy.socks() ? ProxyType.SOCKS5 : ProxyType.HTTP)
                .setHost(proxy.host())
                .setPort(proxy.port())
                .setUsername(proxy.user())
                .setPassword(proxy.password() == null ? null : proxy.password().reveal());
    }

    private void mail(Channel.Email email, @Nullable ProxyOptions proxy, Message message, Notice notice)
            throws DeliveryException, InterruptedException {
        MailMessage mail = new MailMessage()
                .setFrom(email.from())
                .setTo(email.to())
                .setSubject(message.title())
                .setText(message.lines().stream()
                        .map(line -> line.heading() + "\n" + line.text() + "\n"
                                + dashboard
                                        .get()
                                        .map(root -> root + line.link() + "\n")
                                        .orElse(""))
                        .collect(joining("\n")));
        if (notice instanceof Notice.Report report) {
            attachments
                    .report(report.id(), email.rowValues())
                    .ifPresent(html -> mail.setAttachment(MailAttachment.create()
                            .setName("mvwatch-report-" + report.id() + ".html")
                            .setContentType("text/html; charset=utf-8")
                            .setData(Buffer.buffer(html))));
        }
        MailClient client = MailClient.create(vertx, configuration(email).setProxyOptions(proxy));
        try {
            await(client.sendMail(mail));
        } finally {
            client.close();
        }
    }

    private static MailConfig configuration(Channel.Email email) {
        MailConfig config = new MailConfig()
                .setHostname(email.host())
                .setPort(email.port())
                .setSsl(email.encryption() == Channel.Encryption.TLS)
                .setStarttls(
                        email.encryption() == Channel.Encryption.STARTTLS
                                ? StartTLSOptions.REQUIRED
                                : StartTLSOptions.DISABLED)
                .setHostnameVerificationAlgorithm("HTTPS")
                .setKeepAlive(false);
        if (email.user() != null && email.password() != null) {
            config.setLogin(LoginOption.REQUIRED)
                    .setUsername(email.user())
                    .setPassword(email.password().reveal());
        }
        return config;
    }

    private static <T> T await(Future<T> future) throws DeliveryException, InterruptedException {
        try {
            return future.toCompletionStage().toCompletableFuture().get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new DeliveryException("it did not answer within " + TIMEOUT_SECONDS + " seconds", false);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SMTPException refusal) {
                throw new DeliveryException(String.valueOf(refusal.getMessage()), refusal.isPermanent());
            }
            Throwable cause = requireNonNullElse(e.getCause(), e);
            // Other messages can quote the request's path, which in a Slack address is the secret.
            throw new DeliveryException(
                    cause instanceof IOException
                            ? cause.toString()
                            : cause.getClass().getSimpleName(),
                    false);
        }
    }
}
