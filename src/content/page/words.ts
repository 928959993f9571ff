// The words that sites use for their own parts, in the commoner languages. Markup and content cover the rest.

/** Words are compared in lower case with no separators, so that one entry serves for a path and for a heading. */
export const squeeze = (text: string): string =>
  text.toLowerCase().replace(/[^\0-\x7f]/.test(text) ? /[^\p{L}\p{M}\p{N}]+/gu : /[^a-z\d]+/g, '');

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/).map(squeeze));

/** Pages that do something. Whatever lies under them is no story either. */
export const TOOLS = setOf(`login log-out signin signup signout register account my-account auth oauth password
  wp-login wp-admin wp-json xmlrpc cdn-cgi cart checkout subscribe unsubscribe subscription subscriptions search
  sharer share-article anmelden registrieren warenkorb suche connexion inscription panier abonnement buscar busca
  busqueda registro suscripcion entrar cadastro accedi cerca zoeken inloggen szukaj logowanie arama giris поиск вход`);

/** Pages about the site itself. */
export const STANDING_PAGES = setOf(`about about-us about-me who-we-are our-team our-story staff masthead contact
  contacts contact-us privacy-policy privacy-notice privacy-statement privacy-and-cookies cookie-policy cookies-policy
  cookie-settings terms tos terms-of-use terms-of-service terms-and-conditions terms-conditions user-agreement
  legal-notice disclaimer imprint accessibility-statement advertise advertise-with-us work-with-us work-for-us faq faqs
  donate editorial-policy editorial-guidelines code-of-ethics ethics-policy community-guidelines do-not-sell
  do-not-sell-my-personal-information impressum kontakt ueber-uns uber-uns über-uns datenschutzerklaerung
  ueber-mich uber-mich über-mich qui-suis-je sobre-mi sobre-mí sobre-mim chi-sono over-mij om-mig o-mnie обо-мне
  datenschutzerklärung agb nutzungsbedingungen a-propos à-propos qui-sommes-nous nous-contacter mentions-legales
  mentions-légales cgu cgv confidentialite politique-de-confidentialite politique-de-confidentialité
  conditions-generales conditions-generales-d-utilisation quienes-somos quiénes-somos sobre-nosotros acerca-de contacto
  aviso-legal politica-de-privacidad política-de-privacidad politica-de-cookies terminos-y-condiciones
  términos-y-condiciones sobre sobre-nos quem-somos contato fale-conosco politica-de-privacidade
  política-de-privacidade termos-de-uso chi-siamo contatti note-legali informativa-privacy over-ons privacybeleid
  colofon algemene-voorwaarden om-oss o-nas regulamin polityka-prywatnosci polityka-prywatności hakkimizda hakkımızda
  iletisim kunye gizlilik-politikasi tentang-kami hubungi-kami kebijakan-privasi kontakty о-нас о-проекте контакты
  политика-конфиденциальности пользовательское-соглашение про-нас من-نحن اتصل-بنا سياسة-الخصوصية شروط-الاستخدام
  درباره-ما אודות צור-קשר מדיניות-פרטיות תנאי-שימוש 关于我们 联系我们 隐私政策 關於我們 会社概要 お問い合わせ 利用規約
  プライバシーポリシー 個人情報保護方針 회사소개 이용약관 개인정보처리방침 เกี่ยวกับเรา हमारे-बारे-में`);

/** Standing pages on most sites, and sections on some. */
export const STANDING_OR_TOPIC = setOf(`privacy cookies legal help support jobs careers advertising accessibility team
  basket newsletter newsletters copyright datenschutz privacidad privacidade`);

/** The titles of error pages, which some sites send with status 200. */
export const NOT_FOUND = setOf(`404 error-404 404-error not-found 404-not-found page-not-found 404-page-not-found
  article-not-found oops-that-page-can-t-be-found seite-nicht-gefunden page-introuvable page-non-trouvée
  página-no-encontrada página-não-encontrada pagina-non-trovata pagina-niet-gevonden nie-znaleziono-strony
  sayfa-bulunamadı страница-не-найдена 页面不存在 ページが見つかりません`);

/** What comes before the name of a writer. */
export const WRITERS = setOf(`author authors by byline contributor contributors writer writers autor autores autoren
  auteur auteurs autore yazar penulis автор`);

/** What comes before the name of a tag or a writer. */
export const INDEXES = new Set([
  ...WRITERS,
  ...setOf(`tag tags tagged topic topics label labels keyword keywords profile profiles thema themen schlagwort tema
    temas temat etiqueta etiquetas etiket mot-cle sujet тег теги وسم タグ 标签 태그`),
]);

export const ARCHIVES = setOf('archive archives archiv archivo archivio arquivo archief archiwum arkiv arsiv архив');

/** What comes before the name of a section. */
export const SECTIONS = setOf(`category categories cat section sections channel kategorie kategori kategoria categoria
  categorie rubrique rubrik rubric rubrika ressort seccion secao sezione editoria рубрика категория раздел قسم`);

/** What comes before the number of a story. */
export const STORIES = setOf(`article articles story stories post posts node item entry view read detail details
  artikel articulo artigo articolo artykul noticia haber berita статья مقال 記事`);

export const PAGE_WORDS = 'page|paged|pg|pagina|página|seite|strona|strana|sayfa|halaman|sida|side|страница|صفحة';

export const NEXT_LABELS = setOf(`next next-page older older-posts older-entries older-stories older-articles load-more
  older-news previous-posts previous-entries earlier-posts more-posts ältere-posts ältere-artikel ältere-einträge
  articles-plus-anciens messages-plus-anciens entradas-antiguas entradas-anteriores postagens-mais-antigas
  post-più-vecchi articoli-meno-recenti oudere-posts oudere-berichten starsze-posty starsze-wpisy äldre-inlägg
  postingan-lama önceki-kayıtlar предыдущие-записи
  more-stories more-articles show-more weiter nächste nächste-seite ältere-beiträge suivant suivante page-suivante
  siguiente página-siguiente próxima próximo seguinte successiva successivo avanti volgende następna nästa sonraki
  berikutnya selanjutnya далее дальше вперёд следующая далі التالي بعدی הבא 下一页 下一頁 次へ 次のページ 다음 ถัดไป अगला`);

/** Within a link's label, as in "See older posts" and "More news". */
export const OLDER =
  /(?<!\p{L})(?:older|earlier|ältere|oudere|äldre|ældre|eldre|starsze|anciens|antigu?[ao]s|vecchi)(?!\p{L})/iu;
export const MORE = /(?<!\p{L})(?:more|mehr|weitere|plus|más|mais|altr[ei]|meer|fler|więcej|ещ[её])(?!\p{L})/iu;

/** What marks a date as that of a later change. */
export const UPDATED =
  /updat|modifi|edited|revised|bearbeitet|aktualis|geändert|zuletzt verändert|letzte änderung|mise? à jour|(?:last|medically) (?:reviewed|checked)(?! by)|review due|a[ct]+ualiza|[uo]p+dater|aktualiz|güncelle|aggiorna|bijgewerkt|обновл|更新|수정|تحديث/i;

/** What marks a date as that of publication. */
export const PUBLISHED =
  /publi|posted|veröffentl|erstellt|^eingestellt am|online seit|geschrieben|pubblica|geplaatst|dodano|опублик|发布|發布|公開|配信|입력|등록|승인|نشر|פורסם/i;
