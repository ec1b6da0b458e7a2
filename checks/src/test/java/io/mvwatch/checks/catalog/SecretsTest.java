package io.mvwatch.checks.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            URL('http://u:§@host/x?api_key=§&t=§', JSONEachRow)
            URL('https://§@host/x#top')
            URL('https://hooks.example/services/T01/B02/§', CSV)
            URL('http://host/x', CSV, headers('Authorization' = '§', 'X-Key' = '§'))
            SOURCE(HTTP(URL 'http://host/' HEADERS(HEADER(NAME 'API-KEY' VALUE '§'))))
            SOURCE(MYSQL(USER 'u' PASSWORD '§'))
            Kafka SETTINGS kafka_sasl_password = '§', kafka_topic_list = 'clicks'
            AzureBlobStorage('AccountName=shop;AccountKey=§;EndpointSuffix=core.example', 'c')
            ODBC('DSN=shop;Uid=u;Pwd=§', 'd', 't')
            SELECT token = other, 'a=b' FROM s3('https://bucket.example/events_by_country_and_day/2026/*.csv')
            """)
    void masksEachCredentialAndNothingElse(String definition) {
        String masked = definition.replace("§", "[HIDDEN]");
        assertThat(Secrets.mask(definition.replace("§", "k3yXk3yXk3yXk3yXk3yXk3yX")))
                .isEqualTo(masked);
        assertThat(Secrets.mask(masked)).isEqualTo(masked);
    }

    @Test
    void masksAPasswordThatHoldsAnAtSign() {
        assertThat(Secrets.mask("URL('http://u:p@ss@host/x')")).isEqualTo("URL('http://u:[HIDDEN]@host/x')");
    }
}
