<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mvwatch</groupId>
    <artifactId>mvwatch-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sandbox</artifactId>
  <description>A real, throw-away ClickHouse for the demo and the tests</description>

  <dependencies>
    <dependency>
      <groupId>com.clickhouse</groupId>
      <artifactId>clickhouse-jdbc</artifactId>
    </dependency>
  </dependencies>
</project>
