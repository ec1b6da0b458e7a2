package io.mvwatch.alerting.notify;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mvwatch.alerting.store.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailAttachment;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import io.vertx.ext.mail.StartTLSOptions;
import io.vertx.ext.web.client.HttpRequest;
import io.vertx.ext.web.client.WebClient;
import io.vertx.ext.web.client.WebClientOptions;
import io.vertx.ext.web.codec.BodyCodec;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Delivers one message over a channel, and blocks until it is accepted. */
public final class Sender {
    private static final int TIMEOUT_SECONDS = 20;
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private record WebhookBody(
            int id,
            Instant createdAt,
            String title,
            @Nullable String dashboard,
            Notice notice) {}

    private record SlackBody(String text) {}

    private final Vertx vertx;
    private final WebClient web;
    private final @Nullable URI dashboard;
    private final IntFunction<Optional<byte[]>> reportHtml;

    /** The dashboard's address ends with a slash; without one, messages hold no links. */
    public Sender(Vertx vertx, @Nullable URI dashboard, IntFunction<Optional<byte[]>> reportHtml) {
        this.vertx = vertx;
        this.web = WebClient.create(
                vertx,
                new WebClientOptions()
                        .setUserAgent("mvwatch")
                        .setFollowRedirects(false)
                        .setKeepAlive(false));
        this.dashboard = dashboard;
        this.reportHtml = reportHtml;
    }

    void send(Channel channel, Outbox.Entry entry) throws DeliveryException, InterruptedException {
        Message message = Message.of(entry.notice());
        if (channel instanceof Channel.Webhook webhook) {
            String address = dashboard == null ? null : dashboard.toString();
            post(
                    webhook.url(),
                    webhook.bearerToken(),
                    new WebhookBody(entry.id(), entry.createdAt(), message.title(), address, entry.notice()));
        } else if (channel instanceof Channel.Slack slack) {
            post(slack.url(), null, new SlackBody(slackText(message)));
        } else {
            mail((Channel.Email) channel, message, entry.notice());
        }
    }

    private void post(Secret url, @Nullable Secret token, Object body) throws DeliveryException, InterruptedException {
        HttpRequest<Buffer> request = web.postAbs(url.reveal())
                .putHeader("Content-Type", "application/json")
                .timeout(TimeUnit.SECONDS.toMillis(TIMEOUT_SECONDS));
        if (token != null) {
            request.bearerTokenAuthentication(token.reveal());
        }
        int status = await(request.as(BodyCodec.none()).sendBuffer(Buffer.buffer(Json.write(body))))
                .statusCode();
        if (status / 100 != 2) {
            throw new DeliveryException("it answered HTTP " + status, REFUSALS.contains(status));
        }
    }

    private String slackText(Message message) {
        StringBuilder text = new StringBuilder("*" + slackEscaped(message.title()) + "*");
        for (Message.Line line : message.lines()) {
            text.append("\n• ").append(slackEscaped(line.heading() + ": " + line.text()));
            if (dashboard != null) {
                text.append(" <").append(slackEscaped(dashboard + line.link())).append("|Open>");
            }
        }
        return text.toString();
    }

    /** Slack reads angle brackets as links and mentions. */
    private static String slackEscaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private void mail(Channel.Email email, Message message, Notice notice)
            throws DeliveryException, InterruptedException {
        MailMessage mail = new MailMessage()
                .setFrom(email.from())
                .setTo(email.to())
                .setSubject(message.title().replaceAll("\\p{Cntrl}+", " "))
                .setText(message.lines().stream()
                        .map(line -> line.heading() + "\n" + line.text() + "\n"
                                + (dashboard == null ? "" : dashboard + line.link() + "\n"))
                        .collect(joining("\n")));
        if (notice instanceof Notice.Report report) {
            reportHtml
                    .apply(report.id())
                    .ifPresent(html -> mail.setAttachment(MailAttachment.create()
                            .setName("mvwatch-report-" + report.id() + ".html")
                            .setContentType("text/html; charset=utf-8")
                            .setData(Buffer.buffer(html))));
        }
        MailClient client = MailClient.create(vertx, configuration(email));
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
