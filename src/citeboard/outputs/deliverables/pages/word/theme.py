"""The colours and fonts that Word offers for whatever the user adds to a document."""

_COLOURS = (
    "dk1:000000 lt1:FFFFFF dk2:1F3864 lt2:E4EAF4 accent1:1F3864 accent2:9C2A00 accent3:0B5CAD accent4:4A5568 "
    "accent5:2E7D32 accent6:B7791F hlink:0B5CAD folHlink:6B46C1"
)
_FONT = '<latin typeface="Calibri"/><ea typeface=""/><cs typeface=""/>'
_FILL = '<solidFill><schemeClr val="phClr"/></solidFill>'
THEME = (
    '<theme xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" name="Report"><themeElements>'
    '<clrScheme name="Report">'
    + "".join('<{0}><srgbClr val="{1}"/></{0}>'.format(*pair.split(":")) for pair in _COLOURS.split())
    + f'</clrScheme><fontScheme name="Report"><majorFont>{_FONT}</majorFont><minorFont>{_FONT}</minorFont></fontScheme>'
    f'<fmtScheme name="Report"><fillStyleLst>{_FILL * 3}</fillStyleLst>'
    f"<lnStyleLst>{f'<ln>{_FILL}</ln>' * 3}</lnStyleLst>"
    f"<effectStyleLst>{'<effectStyle><effectLst/></effectStyle>' * 3}</effectStyleLst>"
    f"<bgFillStyleLst>{_FILL * 3}</bgFillStyleLst></fmtScheme></themeElements></theme>"
)
