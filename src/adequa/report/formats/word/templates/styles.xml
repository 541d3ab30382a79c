<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{#- Word's own styles keep Word's names, so that they take on the look of the thesis they are pasted into.
    Lengths are in twentieths of a point, and type sizes in half points. #}
{%- macro style(id, name, base="Normal", size=none, bold=false, grey=false, next=none, own=false) %}
  <w:style w:type="paragraph" {% if own %}w:customStyle="1" {% endif %}w:styleId="{{ id }}">
    <w:name w:val="{{ name }}"/>
    <w:basedOn w:val="{{ base }}"/>
    {%- if next %}<w:next w:val="{{ next }}"/>{% endif %}
    <w:qFormat/>
    <w:pPr>{{ caller() }}</w:pPr>
    <w:rPr>
      {%- if bold %}<w:b/>{% endif %}
      {%- if grey %}<w:color w:val="555555"/>{% endif %}
      {%- if size %}<w:sz w:val="{{ size }}"/>{% endif -%}
    </w:rPr>
  </w:style>
{%- endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr>
        <w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>
        <w:sz w:val="22"/>
        <w:lang w:val="en-GB"/>
      </w:rPr>
    </w:rPrDefault>
    <w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>

  {% call style("Title", "Title", size=34, bold=true) %}<w:keepNext/><w:spacing w:after="60"/>{% endcall %}
  {% call style("Subtitle", "Subtitle", size=20, grey=true) %}<w:keepNext/><w:spacing w:after="40"/>{% endcall %}
  {% for size, before in [(28, 320), (24, 240), (22, 200)] %}
  {% set level = loop.index %}
  {% call style("Heading" ~ level, "heading " ~ level, size=size, bold=true, next="BodyText") %}
    <w:keepNext/><w:keepLines/>
    <w:numPr><w:ilvl w:val="{{ level - 1 }}"/><w:numId w:val="1"/></w:numPr>
    <w:spacing w:before="{{ before }}" w:after="100"/>
    <w:outlineLvl w:val="{{ level - 1 }}"/>
  {% endcall %}
  {% endfor %}

  {% call style("BodyText", "Body Text") %}<w:spacing w:before="60" w:after="100"/>{% endcall %}
  {% call style("LeadIn", "Lead-in", "BodyText", own=true) %}<w:keepNext/><w:spacing w:before="140" w:after="60"/>{% endcall %}
  {% call style("SmallPrint", "Small Print", "BodyText", size=18, own=true) %}{% endcall %}
  {% call style("Quote", "Quote", "BodyText") %}
    <w:pBdr><w:left w:val="single" w:sz="12" w:space="8" w:color="999999"/></w:pBdr>
    <w:ind w:left="340" w:right="340"/>
  {% endcall %}
  {% call style("ListBullet", "List Bullet") %}
    <w:numPr><w:numId w:val="2"/></w:numPr><w:spacing w:after="60"/>
  {% endcall %}
  {% for tone, line, fill in [("Good", "1B6B45", "EDF6F0"), ("Limited", "9A6700", "FDF6E3"), ("Bad", "A32A2A", "FBEEEE")] %}
  {% call style("Verdict" ~ tone, "Verdict " ~ tone, own=true) %}
    <w:keepLines/>
    <w:pBdr>
      {%- for side in ["top", "left", "bottom", "right"] %}
      <w:{{ side }} w:val="single" w:sz="8" w:space="5" w:color="{{ line }}"/>
      {%- endfor %}
    </w:pBdr>
    <w:shd w:val="clear" w:color="auto" w:fill="{{ fill }}"/>
    <w:spacing w:before="160" w:after="160"/>
    <w:ind w:left="120" w:right="120"/>
  {% endcall %}
  {% endfor %}
  {% call style("Equation", "Equation", own=true) %}
    <w:spacing w:before="100" w:after="80"/><w:ind w:left="340"/>
  {% endcall %}
  {% call style("EquationContinued", "Equation Continued", "Equation", own=true) %}
    <w:spacing w:before="0"/><w:ind w:left="794"/>
  {% endcall %}
  {% call style("EquationNumber", "Equation Number", own=true) %}
    <w:spacing w:before="100"/><w:jc w:val="right"/>
  {% endcall %}
  {% call style("Bibliography", "Bibliography", size=20) %}
    <w:keepLines/><w:spacing w:after="60"/><w:ind w:left="397" w:hanging="397"/>
  {% endcall %}

  {% call style("Figure", "Figure", own=true) %}<w:spacing w:before="120"/><w:jc w:val="center"/>{% endcall %}
  {% call style("Caption", "caption", size=19) %}<w:keepLines/><w:spacing w:before="60" w:after="160"/>{% endcall %}
  {% call style("TableCaption", "Table Caption", "Caption", own=true) %}
    <w:keepNext/><w:spacing w:before="140" w:after="80"/>
  {% endcall %}
  {% call style("TableContinued", "Table Continued", size=19, own=true) %}
    <w:keepNext/><w:spacing w:after="80"/>
  {% endcall %}
  {% call style("TableText", "Table Text", size=18, own=true) %}<w:spacing w:before="25" w:after="25"/>{% endcall %}
  {% call style("TableNumber", "Table Number", "TableText", own=true) %}<w:jc w:val="right"/>{% endcall %}
  {% call style("TableNote", "Table Note", size=17, own=true) %}
    <w:keepLines/><w:spacing w:before="60" w:after="160"/>
  {% endcall %}
  {% call style("AfterTable", "After Table", size=8, own=true) %}
    <w:spacing w:line="120" w:lineRule="exact"/>
  {% endcall %}
  {% call style("FactValue", "Fact Value", size=20, own=true) %}<w:spacing w:before="25" w:after="25"/>{% endcall %}
  {% call style("FactName", "Fact Name", "FactValue", bold=true, own=true) %}<w:ind w:right="170"/>{% endcall %}

  {% call style("TOCHeading", "TOC Heading", size=28, bold=true) %}
    <w:keepNext/><w:pageBreakBefore/><w:spacing w:after="100"/>
  {% endcall %}
  {% for left, right, before in [(0, 567, 80), (567, 1304, 0)] %}
  {% call style("TOC" ~ loop.index, "toc " ~ loop.index, size=20, bold=loop.first) %}
    <w:tabs>
      <w:tab w:val="left" w:pos="{{ right }}"/><w:tab w:val="right" w:leader="dot" w:pos="{{ width }}"/>
    </w:tabs>
    <w:spacing w:before="{{ before }}"/>
    <w:ind w:left="{{ right }}" w:hanging="{{ right - left }}"/>
  {% endcall %}
  {% endfor %}
  {% for name in ["header", "footer"] %}
  {% call style(name | title, name, size=17, grey=true) %}
    <w:tabs><w:tab w:val="right" w:pos="{{ width }}"/></w:tabs>
  {% endcall %}
  {% endfor %}

  <w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont">
    <w:name w:val="Default Paragraph Font"/><w:semiHidden/>
  </w:style>
  <w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:rPr><w:b/></w:rPr></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Code">
    <w:name w:val="Code"/>
    <w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/><w:noProof/><w:sz w:val="18"/></w:rPr>
  </w:style>

  <w:style w:type="table" w:default="1" w:styleId="TableNormal">
    <w:name w:val="Normal Table"/>
    <w:tblPr><w:tblInd w:w="0" w:type="dxa"/></w:tblPr>
  </w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="PlainGrid">
    <w:name w:val="Plain Grid"/><w:basedOn w:val="TableNormal"/>
  </w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
    <w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/>
    <w:tblPr>
      <w:tblBorders>
        <w:top w:val="single" w:sz="8" w:space="0" w:color="000000"/>
        <w:bottom w:val="single" w:sz="8" w:space="0" w:color="000000"/>
      </w:tblBorders>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow">
      <w:tcPr>
        <w:tcBorders><w:bottom w:val="single" w:sz="4" w:space="0" w:color="000000"/></w:tcBorders>
        <w:vAlign w:val="bottom"/>
      </w:tcPr>
    </w:tblStylePr>
  </w:style>
</w:styles>
