<ivy-module version="2.0">
  <info organisation="sortid" module="interop"/>
  <dependencies defaultconf="default->master">
    <dependency org="com.github.f4b6a3" name="uuid-creator" rev="6.1.1"/>
    <dependency org="com.github.f4b6a3" name="tsid-creator" rev="5.2.6"/>
    <dependency org="com.github.f4b6a3" name="ulid-creator" rev="5.2.3"/>
    <dependency org="com.github.f4b6a3" name="ksuid-creator" rev="4.1.1"/>
    <dependency org="net.java.dev.jna" name="jna" rev="5.19.1"/>
  </dependencies>
</ivy-module>
