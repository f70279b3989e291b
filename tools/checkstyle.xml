<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="LineLength"><property name="max" value="120"/></module>
  <module name="FileLength"><property name="max" value="500"/></module>
  <module name="RegexpSingleline">
    <property name="format" value="\s+$"/>
    <property name="message" value="The line ends in a space."/>
  </module>
  <!-- These are the compiler's input, and are laid out in the many ways that people write. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="tests/cases/|tests/libraries/|benchmarks/.*workloads/"/>
    <property name="checks" value="NeedBraces|LeftCurly|LineLength|FallThrough|OneStatementPerLine"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="MethodLength"><property name="max" value="60"/></module>
    <module name="Indentation"><property name="lineWrappingIndentation" value="4"/></module>
    <module name="LeftCurly"/>
    <module name="NeedBraces"/>
    <module name="WhitespaceAfter"/>
    <module name="ModifierOrder"/>
    <module name="OneStatementPerLine"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>
  </module>
</module>
