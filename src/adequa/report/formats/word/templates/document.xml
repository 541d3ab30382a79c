<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing">
  {%- set margin = (paper[0] - width) // 2 %}
  <w:body>
    {{ body | safe }}
    <w:sectPr>
      <w:headerReference w:type="default" r:id="{{ links.header }}"/>
      <w:footerReference w:type="default" r:id="{{ links.footer }}"/>
      <w:pgSz w:w="{{ paper[0] }}" w:h="{{ paper[1] }}"/>
      <w:pgMar w:top="1247" w:right="{{ margin }}" w:bottom="1191" w:left="{{ margin }}"
        w:header="624" w:footer="567" w:gutter="0"/>
      <w:pgNumType w:start="{{ document.style.first_page }}"/>
    </w:sectPr>
  </w:body>
</w:document>
