<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.tenon</groupId>
  <artifactId>tenon</artifactId>
  <version>0.1.0</version>
  <name>Tenon</name>
  <description>A YARN-native, skew-aware join executor for HiveQL over ORC.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A reproducible jar keeps its content hash from one build to the next. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- The oldest supported Hadoop, so that the jar links against every later one. -->
    <hadoop.version>3.3.6</hadoop.version>
    <!-- Oozie's engine runs in a JVM of its own, from target/oozie-lib. -->
    <oozie.version>5.2.1</oozie.version>
    <!-- The tag of the cluster tests that `mvn verify` leaves to .ci/run. -->
    <it.excluded>slow</it.excluded>
    <parquet.version>1.17.1</parquet.version>
    <!-- The newest, since a struct drops the fields that it does not know when it is sent back. -->
    <metastore.version>4.1.0</metastore.version>
    <antlr.version>4.13.2</antlr.version>
    <!-- Vectors are records of arrays and kernels combine flags without branches, both on purpose. -->
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -Xep:ArrayRecordComponent:OFF -Xep:ShortCircuitBoolean:OFF</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.13.4</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- In the jar. -->
    <dependency>
      <groupId>org.apache.orc</groupId>
      <artifactId>orc-core</artifactId>
      <version>2.3.1</version>
      <classifier>shaded-protobuf</classifier>
      <exclusions>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.slf4j</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.orc</groupId><artifactId>orc-format</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.orc</groupId>
      <artifactId>orc-format</artifactId>
      <version>1.1.1</version>
      <classifier>shaded-protobuf</classifier>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hive</groupId>
      <artifactId>hive-storage-api</artifactId>
      <version>2.8.1</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-format-structures</artifactId>
      <version>${parquet.version}</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The third Jackson, which has a package of its own, and so leaves Hadoop the second. -->
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>3.3.0</version>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.11.1</version>
    </dependency>
    <dependency>
      <groupId>com.esotericsoftware</groupId>
      <artifactId>kryo</artifactId>
      <version>5.7.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.datasketches</groupId>
      <artifactId>datasketches-java</artifactId>
      <version>6.2.0</version>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
      <version>${antlr.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.opencsv</groupId>
      <artifactId>opencsv</artifactId>
      <version>5.9</version>
      <!-- Its parser needs only the commons-lang3 that Hadoop has. -->
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- Of these two, the jar gets only the classes that Tenon uses. -->
    <dependency>
      <groupId>org.apache.hive</groupId>
      <artifactId>hive-standalone-metastore-common</artifactId>
      <version>${metastore.version}</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.thrift</groupId>
      <artifactId>libthrift</artifactId>
      <version>0.16.0</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>

    <!-- From the cluster, or from target/lib where there is none. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
      <exclusions>
        <!-- The ZooKeeper of Hadoop 3.3 would bring a second logging library. -->
        <exclusion><groupId>org.slf4j</groupId><artifactId>slf4j-log4j12</artifactId></exclusion>
        <exclusion><groupId>log4j</groupId><artifactId>log4j</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-client</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
      <version>1.1.8.2</version>
      <scope>provided</scope>
    </dependency>

    <!-- Tests. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>org.slf4j</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>2.0.0.1</version>
      <scope>test</scope>
    </dependency>
    <!-- Apache's own reader and writer, with which Tenon's are compared. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>${parquet.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>org.slf4j</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.airlift</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.github.luben</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
      <scope>test</scope>
    </dependency>

    <!-- The dev cluster. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-tests</artifactId>
      <version>${hadoop.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-shuffle</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-core</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minikdc</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.8</version>
      <scope>test</scope>
    </dependency>
    <!-- Hadoop's test jars call these two but do not bring them. -->
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>4.11.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <excludes><exclude>**/version.txt</exclude></excludes>
      </resource>
      <!-- The manifest will not do: the classes that `yarn jar` has unpacked belong to none. -->
      <resource>
        <directory>src/main/resources</directory>
        <includes><include>**/version.txt</include></includes>
        <filtering>true</filtering>
      </resource>
    </resources>
    <finalName>tenon</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
        <version>${antlr.version}</version>
        <configuration>
          <listener>false</listener>
          <visitor>true</visitor>
          <treatWarningsAsErrors>true</treatWarningsAsErrors>
        </configuration>
        <executions>
          <execution><goals><goal>antlr4</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <compilerArgs>
            <!-- Otherwise each shape of concatenation generates classes when it first runs, in every process. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <!-- Tests are short and mostly use one thread, so they run side by side, and with the quick compiler alone. -->
          <forkCount>2</forkCount>
          <argLine>-Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Duser.timezone=UTC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals><goal>add-test-source</goal></goals>
            <configuration>
              <sources><source>integration-tests/src/test/java</source></sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <!-- The cluster runs in this JVM, with the options that bin/dev-cluster gives it. -->
          <argLine>@integration-tests/cluster-jvm.options</argLine>
          <environmentVariables><JAVA_HOME>${java.home}</JAVA_HOME></environmentVariables>
          <excludedGroups>${it.excluded}</excludedGroups>
          <!-- Each of these has a profile. -->
          <excludes>
            <exclude>**/OozieIT.java</exclude>
            <exclude>**/KerberosIT.java</exclude>
            <exclude>**/SoakIT.java</exclude>
            <exclude>**/ReplicasIT.java</exclude>
            <exclude>**/TwoWorkersIT.java</exclude>
            <exclude>**/FreshCloneIT.java</exclude>
            <exclude>**/HadoopVersionsIT.java</exclude>
          </excludes>
        </configuration>
        <executions>
          <execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>oozie-engine</id>
            <phase>pre-integration-test</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <copy todir="${project.build.directory}/oozie-lib" flatten="true"><path refid="maven.plugin.classpath"/></copy>
              </target>
            </configuration>
          </execution>
        </executions>
        <!-- Here, because among the project's dependencies Oozie's old libraries would displace Hadoop's. -->
        <dependencies>
          <dependency>
            <groupId>org.apache.oozie</groupId>
            <artifactId>oozie-core</artifactId>
            <version>${oozie.version}</version>
            <exclusions>
              <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>org.apache.hive</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>org.apache.hive.hcatalog</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>org.apache.oozie</groupId><artifactId>oozie-sharelib-hcatalog</artifactId></exclusion>
              <exclusion><groupId>javax.jms</groupId><artifactId>jms</artifactId></exclusion>
              <exclusion><groupId>javax.servlet</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>org.eclipse.jetty</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>org.slf4j</groupId><artifactId>*</artifactId></exclusion>
              <exclusion><groupId>log4j</groupId><artifactId>log4j</artifactId></exclusion>
              <exclusion><groupId>com.eclipsesource.j2v8</groupId><artifactId>*</artifactId></exclusion>
            </exclusions>
          </dependency>
        </dependencies>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <!-- Otherwise a second build shades the already shaded jar. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>dev.tenon.cli.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <filters>
                <filter>
                  <!-- Only the metastore's client is minimised. -->
                  <artifact>*:*</artifact>
                  <excludeDefaults>false</excludeDefaults>
                  <includes><include>%regex[(?!org/apache/(thrift|hadoop/hive/metastore)/).*]</include></includes>
                </filter>
                <filter>
                  <artifact>org.apache.hive:hive-standalone-metastore-common</artifact>
                  <excludes><exclude>%regex[(?!org/apache/hadoop/hive/metastore/(api/|utils/StringUtils)|META-INF/(LICENSE|NOTICE)).*]</exclude></excludes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- `yarn jar` unpacks the whole jar for each run. On these platforms ORC has Zstandard in Java. -->
                  <artifact>com.github.luben:zstd-jni</artifact>
                  <excludes>
                    <exclude>aix/**</exclude>
                    <exclude>freebsd/**</exclude>
                    <exclude>win/**</exclude>
                    <exclude>linux/arm/**</exclude>
                    <exclude>linux/i386/**</exclude>
                    <exclude>linux/loongarch64/**</exclude>
                    <exclude>linux/mips64/**</exclude>
                    <exclude>linux/ppc64/**</exclude>
                    <exclude>linux/riscv64/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- Neither is of use once the classes have moved. -->
                  <artifact>tools.jackson.core:jackson-core</artifact>
                  <excludes>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- Hadoop, Hive and Oozie bring other versions of these, and come first on the class path. -->
              <relocations>
                <relocation><pattern>com.esotericsoftware</pattern><shadedPattern>dev.tenon.shaded.kryo</shadedPattern></relocation>
                <relocation><pattern>org.objenesis</pattern><shadedPattern>dev.tenon.shaded.objenesis</shadedPattern></relocation>
                <relocation><pattern>org.antlr.v4</pattern><shadedPattern>dev.tenon.shaded.antlr</shadedPattern></relocation>
                <relocation><pattern>com.google.gson</pattern><shadedPattern>dev.tenon.shaded.gson</shadedPattern></relocation>
                <relocation><pattern>org.apache.datasketches</pattern><shadedPattern>dev.tenon.shaded.datasketches</shadedPattern></relocation>
                <relocation><pattern>com.opencsv</pattern><shadedPattern>dev.tenon.shaded.opencsv</shadedPattern></relocation>
                <relocation><pattern>org.apache.parquet</pattern><shadedPattern>dev.tenon.shaded.parquet</shadedPattern></relocation>
                <relocation><pattern>shaded.parquet</pattern><shadedPattern>dev.tenon.shaded.parquet.thrift</shadedPattern></relocation>
                <relocation><pattern>org.apache.thrift</pattern><shadedPattern>dev.tenon.shaded.thrift</shadedPattern></relocation>
                <relocation><pattern>org.apache.hadoop.hive.metastore</pattern><shadedPattern>dev.tenon.shaded.metastore</shadedPattern></relocation>
                <relocation><pattern>tools.jackson</pattern><shadedPattern>dev.tenon.shaded.jackson</shadedPattern></relocation>
                <relocation><pattern>picocli</pattern><shadedPattern>dev.tenon.shaded.picocli</shadedPattern></relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <id>hadoop-client-for-machines-without-one</id>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>provided</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
          <execution>
            <id>class-path-of-the-dev-cluster</id>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/test.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <descriptors><descriptor>src/assembly/bin.xml</descriptor></descriptors>
              <finalName>tenon-${project.version}</finalName>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>integration-tests/**/*.java</include>
            </includes>
            <excludes><exclude>**/target/**</exclude></excludes>
            <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Formatting and static analysis. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <properties>
        <!-- Javac stops at the first file with a warning. Override this to see them all. -->
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals><goal>check</goal></goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.tenon</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The cluster tests that wait for timeouts, one workflow on Oozie and one join under Kerberos. .ci/run runs it. -->
    <profile>
      <id>slow</id>
      <properties><it.test>*IT</it.test><it.excluded/></properties>
      <build>
        <plugins>
          <plugin><artifactId>maven-surefire-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
          <plugin><artifactId>maven-failsafe-plugin</artifactId><configuration><groups>slow</groups></configuration></plugin>
        </plugins>
      </build>
    </profile>

    <!-- Oozie's own engine, and a cluster under Kerberos. -->
    <profile>
      <id>oozie-kerberos</id>
      <properties><it.test>OozieIT,KerberosIT</it.test><it.excluded/></properties>
      <build>
        <plugins>
          <plugin><artifactId>maven-surefire-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
        </plugins>
      </build>
    </profile>

    <!-- Every repetition of the seeded tests, and a hundred skewed joins while processes are killed at random. bin/soak runs it. -->
    <profile>
      <id>soak</id>
      <properties><it.test>PeerCasesIT,ReplicasIT,TwoWorkersIT,SoakIT</it.test></properties>
    </profile>

    <!-- Builds the last commit in new clones, and runs the tarball, the demo and the dev cluster. -->
    <profile>
      <id>fresh-clone</id>
      <properties><it.test>FreshCloneIT</it.test></properties>
      <build>
        <plugins>
          <plugin><artifactId>maven-surefire-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
        </plugins>
      </build>
    </profile>

    <!-- The one jar, on a cluster of each Hadoop release. -->
    <profile>
      <id>hadoop-versions</id>
      <properties><it.test>HadoopVersionsIT</it.test></properties>
      <build>
        <plugins>
          <plugin><artifactId>maven-surefire-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>other-hadoops</id>
                <phase>pre-integration-test</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <macrodef name="fetch">
                      <attribute name="release"/>
                      <sequential>
                        <exec executable="${maven.home}/bin/mvn" dir="${project.basedir}" failonerror="true">
                          <arg line="--batch-mode --quiet -Dhadoop.version=@{release} -DincludeScope=provided"/>
                          <arg line="-DoutputDirectory=target/hadoop-@{release}/lib dependency:copy-dependencies"/>
                        </exec>
                        <exec executable="${maven.home}/bin/mvn" dir="${project.basedir}" failonerror="true">
                          <arg line="--batch-mode --quiet -Dhadoop.version=@{release}"/>
                          <arg line="-Dmdep.outputFile=target/hadoop-@{release}/test.classpath dependency:build-classpath"/>
                        </exec>
                      </sequential>
                    </macrodef>
                    <fetch release="3.4.3"/>
                    <fetch release="3.5.0"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
