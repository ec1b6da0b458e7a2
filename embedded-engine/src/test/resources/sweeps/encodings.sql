{cityHash64|sipHash64|farmFingerprint64|halfMD5|xxHash32|xxHash64|xxh3|murmurHash2_32|murmurHash2_64|murmurHash3_32|murmurHash3_64}({leftPad('', $size, 'abcdé-0123456')|$i8, $text|$f32, $u64|$texts|$milli|$uuid|$d32})
{cityHash64|sipHash64}({$i16|$date|$time|$enum|$bool|$u128|$i256|$d128|$ipv4|$ipv6|$fixed|$maybe|$low|$map|$u8, $texts|($u8, ($f64, $text))})
{intHash32|intHash64}({$u8|$i8|$i32|$u64})
hex({MD5|SHA1|SHA224|SHA256|SHA384|SHA512|sipHash128|murmurHash3_128|CRC32}({$text|$maybeText|leftPad('', $size, 'abc')}))
{hex|bin}({$u8|$i16|$u64|$u128|$i256|$f32|$d32|$text|$fixed|$uuid|$ipv4|$ipv6|$date|$time|$milli|$maybe})
hex({unhex|unbin}({$numberText|$maybeText}))
{base64Encode|base64URLEncode|base32Encode}({$text|$maybeText})
hex({base64Decode|tryBase64Decode}({$numberText|base64Encode($text)}))
{base64URLDecode(base64URLEncode($text))|base32Decode(base32Encode($text))}
