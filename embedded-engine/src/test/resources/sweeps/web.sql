{protocol|domain|domainWithoutWWW|topLevelDomain|port|path|pathFull|queryString|fragment|queryStringAndFragment|cutQueryString|cutWWW|cutFragment|cutQueryStringAndFragment|encodeURLComponent|encodeURLFormComponent|decodeURLComponent|decodeURLFormComponent}({$url|$maybeText})
{extractURLParameters|extractURLParameterNames}($url)
{extractURLParameter|cutURLParameter}({$url|$maybeText}, {'x'|'y'|'flag'})
{IPv4NumToString|IPv4NumToStringClassC}({$u32|$ipv4|$maybe})
{IPv6NumToString($ipv6)|IPv4ToIPv6($ipv4)|IPv4CIDRToRange($ipv4, $shift)}
hex(IPv{4|6}StringToNum{|OrDefault|OrNull}($addressText))
{isIPv4String|isIPv6String}({$addressText|$maybeText})
isIPAddressInRange($addressText, {'1.2.0.0/16'|'1.2.3.5/32'|'0.0.0.0/0'|'::/127'|'1.2.3.4'})
{UUIDNumToString(UUIDToNum($uuid))|hex(UUIDStringToNum($addressText))}
UUIDv7ToDateTime({$uuid|toUUID('018f05c9-4ab8-7b86-b64e-c9f03fbd45d1')}{|, 'Asia/Tokyo'})
substring(toString({generateUUIDv4|generateUUIDv7}({|$maybe})), 14, 2)
{cutToFirstSignificantSubdomain|firstSignificantSubdomain}({$url|concat('https://', ['a.b.example.com', 'shop.example.co.uk/x', 'www.co.uk', 'x.github.io', 'a.com.de', 'a.co.xyz', '1.2.3.4', 'a.b.com.au:80', 'A.CO.UK'][$shift % 9 + 1])})
IPv6CIDRToRange($ipv6, $shift)
cutIPv6($ipv6, {0, 0|10, 1|16, 5|17, 0})
