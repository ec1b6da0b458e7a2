apiVersion: 1
providers:
  - name: mvwatch
    type: file
    options:
      path: /etc/dashboards
