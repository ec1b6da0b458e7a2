global:
  scrape_interval: 15s
  evaluation_interval: 15s
# In the container this file is in /etc/prometheus, and the rules are in /etc/rules.
rule_files: [../rules/alerts.yaml]
scrape_configs:
  - job_name: mvwatch
    static_configs:
      - targets: [mvwatch:9364]
