<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  {%- set letter = document.style.appendix ~ "." if document.style.appendix else "" %}
  <w:abstractNum w:abstractNumId="1">
    <w:multiLevelType w:val="multilevel"/>
    {%- for pattern in ["%1", "%1.%2", "%1.%2.%3"] %}
    {%- set indent = 300 + 170 * loop.index + (260 if letter else 0) %}
    <w:lvl w:ilvl="{{ loop.index0 }}">
      <w:start w:val="1"/>
      <w:numFmt w:val="decimal"/>
      <w:pStyle w:val="Heading{{ loop.index }}"/>
      <w:lvlText w:val="{{ letter }}{{ pattern }}"/>
      <w:lvlJc w:val="left"/>
      <w:pPr><w:ind w:left="{{ indent }}" w:hanging="{{ indent }}"/></w:pPr>
    </w:lvl>
    {%- endfor %}
  </w:abstractNum>
  <w:abstractNum w:abstractNumId="2">
    <w:multiLevelType w:val="singleLevel"/>
    <w:lvl w:ilvl="0">
      <w:start w:val="1"/>
      <w:numFmt w:val="bullet"/>
      <w:pStyle w:val="ListBullet"/>
      <w:lvlText w:val="•"/>
      <w:lvlJc w:val="left"/>
      <w:pPr><w:ind w:left="340" w:hanging="227"/></w:pPr>
    </w:lvl>
  </w:abstractNum>
  <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
  <w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
</w:numbering>
