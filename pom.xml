<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>sunda</groupId>
  <artifactId>sunda</artifactId>
  <version>0.1.0</version>
  <name>Sunda</name>
  <description>Runs unmodified Java parallel streams on a GPU, or on the CPU's vector units.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <bridge.sources>${project.basedir}/java/bridge/src/main/java</bridge.sources>
    <bridge.classes>${project.build.directory}/bridge</bridge.classes>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- This builds the Java half of the jar. The Makefile adds the native libraries, to make build/sunda.jar. -->
  <build>
    <directory>build/java</directory>
    <finalName>sunda</finalName>
    <sourceDirectory>java/agent/src/main/java</sourceDirectory>
    <testSourceDirectory>tests/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>.</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>

    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <release>17</release>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <arg>-Werror</arg>
            <!-- Linking an invokedynamic would slow the start of every JVM. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <!-- The bridge is a part of java.base, whose internals the release option would hide. -->
          <execution>
            <id>bridge</id>
            <phase>process-resources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release combine.self="override"/>
              <source>17</source>
              <target>17</target>
              <compileSourceRoots>
                <root>${bridge.sources}</root>
              </compileSourceRoots>
              <outputDirectory>${bridge.classes}</outputDirectory>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options</arg>
                <arg>--patch-module=java.base=${bridge.sources}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <compress>false</compress>
          </archive>
        </configuration>
        <executions>
          <execution>
            <id>bridge</id>
            <phase>process-classes</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classesDirectory>${bridge.classes}</classesDirectory>
              <outputDirectory>${project.build.outputDirectory}/sunda</outputDirectory>
              <classifier>bridge</classifier>
            </configuration>
          </execution>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <manifestEntries>
                  <Main-Class>sunda.Main</Main-Class>
                  <Premain-Class>sunda.Agent</Premain-Class>
                  <Automatic-Module-Name>sunda</Automatic-Module-Name>
                  <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled = true
              junit.jupiter.execution.parallel.mode.default = concurrent
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>12.3.1</version>
          </dependency>
        </dependencies>
        <configuration>
          <configLocation>tools/checkstyle.xml</configLocation>
          <sourceDirectories>
            <directory>java</directory>
            <directory>tests/java</directory>
            <directory>examples</directory>
          </sourceDirectories>
          <includeResources>false</includeResources>
          <consoleOutput>true</consoleOutput>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
