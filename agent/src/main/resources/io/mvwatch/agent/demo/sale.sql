INSERT INTO shop.orders
SELECT rand64(), now(), ['DE', 'FR', 'JP', 'US'][rand(1) % 4 + 1], ['kettle', 'lamp', 'rug', 'teapot'][rand(2) % 4 + 1],
    rand(3) % 900, 1, 1200 + rand(4) % 7 * 250
FROM numbers(3);
