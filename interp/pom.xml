<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jisel</groupId>
    <artifactId>jisel</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>jisel-interp</artifactId>
  <description>The interpreter of IR, which judges what the compiler makes of it</description>

  <dependencies>
    <dependency>
      <groupId>dev.jisel</groupId>
      <artifactId>jisel-ir</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
