/** Bytes, their encoding and their text. Both runtimes must give the same, so both run these. */
export const DECODING_CASES = [
  ['\xef\xbb\xbfcaf\xc3\xa9\xff', 'utf-8', 'café\ufffd'],
  ['\xff\xfea\0', 'utf-16le', 'a'],
  ['\xfe\xff\0a\0', 'utf-16be', 'a\ufffd'],
  ['\x80\x81\x93\x9f\xe9', 'windows-1252', '€\x81“Ÿé'],
  ['\xc4\xe0', 'windows-1251', 'Да'],
  ['\x93\xfa\x87\x40', 'shift_jis', '日①'],
  ['\xc6\xfc', 'euc-jp', '日'],
  ['\xb0\xa1', 'euc-kr', '가'],
  ['\x8c\x63\xc1\x64', 'euc-kr', '똠햏'],
  ['\x9d\xef', 'big5', '嘅'],
  ['\xd6\xd0\x81\x30\x81\x30', 'gbk', '中\x80'],
  ['\xa4\xa4', 'big5', '中'],
  ['\xaa', 'iso-8859-16', 'Ș'],
  ['abc', 'utf-99', 'abc'],
];
