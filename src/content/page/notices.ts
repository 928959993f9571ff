// The wording of the notices that sites show in place of a page, in the commoner languages.
import { setOf } from './words.ts';

const anyOf = (phrases: string): RegExp => new RegExp(phrases.trim().replace(/\s*\n\s*/g, '|'), 'iu');

/** Headings that can mean nothing else. */
export const OUTAGE_TITLES = setOf(`back-soon back-shortly be-right-back be-back-soon we-ll-be-back we-ll-be-back-soon
  we-ll-be-back-shortly we-ll-be-right-back we-will-be-back-soon we-will-be-back-shortly under-maintenance
  down-for-maintenance site-maintenance website-maintenance site-under-maintenance site-offline temporarily-unavailable
  service-unavailable 503-service-unavailable service-temporarily-unavailable 503-service-temporarily-unavailable
  500-internal-server-error 502-bad-gateway 504-gateway-timeout error-establishing-a-database-connection
  request-rejected you-are-now-in-line account-suspended welcome-to-nginx it-works apache2-debian-default-page
  apache2-ubuntu-default-page iis-windows-server
  bald-wieder-da gleich-wieder-da wir-sind-bald-wieder-da wir-sind-gleich-wieder-da site-en-maintenance
  sitio-en-mantenimiento volvemos-pronto site-em-manutenção voltamos-já sito-in-manutenzione przerwa-techniczna
  сайт-на-обслуживании メンテナンス中 网站维护中`);

/** Headings that a chapter of a manual or a short story may have too. */
export const DOUBTFUL_TITLES = setOf(`maintenance maintenance-mode scheduled-maintenance coming-soon under-construction
  offline error server-error internal-server-error database-error bad-gateway something-went-wrong oops sorry
  we-re-making-some-improvements we-are-making-some-improvements wartung
  wartungsarbeiten wartungsmodus fehler erreur mantenimiento manutenção manutenzione onderhoud underhåll bakım
  технические-работы メンテナンス 系统维护 점검-안내`);

/** That the site itself is out of service. */
export const OUTAGE = anyOf(String.raw`
  \b(?:we(?:['’]re| are)|(?:this|our|the) (?:web ?)?(?:site|page|service|server) is|^(?:web)?site is) (?:currently |temporarily |briefly |now )?(?:down|offline|unavailable|not available|(?:under(?:going)?|performing|doing|carrying out|in) (?:\w+ ){0,2}(?:maintenance|construction)|being (?:updated|upgraded)|(?:experiencing|having) (?:\w+ ){0,2}(?:difficulties|problems|issues))
  (?:^|site (?:is )?)(?:\w+ly )?(?:down|closed|offline|unavailable) for (?:\w+ )?maintenance
  ^maintenance mode is on|(?:^|th(?:is|e) |our )(?:web)?site will be (?:available|back) (?:soon|shortly|again)|doing some work on (?:the|this|our) (?:web)?site
  \bwe(?:['’]ll| will| should) be (?:right )?back\b
  error establishing a database|critical error on (?:this|your) website|website encountered an unexpected error
  this (?:account has been suspended|domain (?:is for sale|has expired|is parked))
  (?:wegen|aufgrund von|führen (?:\S+ ){0,3})\s?wartungsarbeiten|im wartungsmodus|(?:seite|website) (?:wird \S+ gewartet|ist (?:\S+ ){1,2}nicht (?:erreichbar|verfügbar))|wir sind (?:bald|gleich|in kürze) wieder
  site est (?:\S+ )?(?:en (?:cours de )?maintenance|indisponible)|serons (?:bientôt )?de retour
  (?:sitio|página|web|estamos) (?:\S+ ){0,3}(?:en|de) mantenimiento|volveremos (?:pronto|en breve)
  (?:site|página|estamos) (?:\S+ ){0,2}em manutenção|volta(?:re)?mos em breve
  sito (?:\S+ ){0,2}in manutenzione|torneremo (?:presto|online)
  (?:site|website) is (?:\S+ )?(?:in onderhoud|niet bereikbaar)|zijn (?:zo|snel|binnenkort) (?:weer )?terug
  (?:webbplatsen|sajten|sidan) (?:är|ligger) (?:\S+ ){0,2}(?:nere|stängd|otillgänglig)|vi är (?:snart|strax) tillbaka|vi er (?:snart|straks) til?ba[gk]e
  trwają prace (?:techniczne|konserwacyjne|serwisowe)|site(?:miz)? (?:\S+ ){0,2}bakımda|sedang dalam (?:pemeliharaan|perbaikan)
  (?:ведутся|проводятся) технические работы|сайт (?:временно (?:недоступен|не работает)|на (?:\S+ )?обслуживании)
  الموقع (?:تحت|قيد) الصيانة|メンテナンス(?:中|を(?:実施|行))|(?:网站|系统|網站|系統)(?:正在)?(?:维护|維護)|(?:서비스|시스템|서버) 점검 ?중`);

/** What a notice says to its reader, and a story or a manual does not. */
export const APOLOGY = anyOf(String.raw`
  \bsorry\b|apologi[sz]e|inconvenience|your patience|bear with us|(?:check|come) back|try again|stay tuned|back (?:online|soon|shortly|in a)
  später (?:noch|erneut|wieder)|verständnis|geduld|réessaye|revenez|désolés?|patience|más tarde|disculp|mais tarde|desculp
  più tardi|scusiamo|later opnieuw|excuses|przepraszamy|daha sonra|позже|извинения|لاحق|しばらく|ご迷惑|稍后|稍後|불편`);

/** Of those words, the ones that even a brief story lacks. */
export const PATIENCE = /your patience|bear with us|ihre geduld|votre patience|su paciencia/i;

/** A site asking for consent, as opposed to a text about consent. */
export const CONSENT_REQUEST = anyOf(String.raw`
  \b(?:we|our (?:\d+ )?partners|(?:this|our) (?:web)?site)\b[^.]{0,80}\b(?:cookies|personal data|your (?:consent|privacy|device))
  \b(?:accept|agree to|consent to|allow)\b[^.]{0,30}\bcookies
  \b(?:wir|unsere (?:\d+ )?partner|diese (?:web)?s[ei]+te)\b[^.]{0,80}(?:cookies|zustimmung|einwilligung|personenbezogene)|mit werbung und tracking
  \b(?:nous|nos (?:\d+ )?partenaires|ce site)\b[^.]{0,80}(?:cookies|votre (?:accord|consentement))
  \b(?:utilizamos|usamos|nuestros socios|nossos parceiros|utilizziamo|usiamo|nostri partner|questo sito|este sitio?)\b[^.]{0,80}cookie
  \b(?:wij|onze partners|vi använder|vi bruger|vi bruker|używamy|wykorzystujemy|nasi partnerzy)\b[^.]{0,80}(?:cookie|kakor)
  (?:мы используем|сайт использует)[^.]{0,40}(?:cookie|куки)|çerez(?:ler)?i? kullan|cookieを使用|使用 ?cookie`);

/** What the rest of such a request is about. */
export const CONSENT_SUBJECT = anyOf(`
  cookie|consent|privac|tracking|partner|personali[sz]|advert|\\bads\\b|your (?:data|choice|device)|settings|subscri
  zustimm|einwillig|datenschutz|werbung|widerruf|personenbezogen|\\babo(?:\\b|nn)|partenaire|publici|données|confidentialit|socios|parceiros
  consenso|pubblici|toestemming|samtyck|zgod|prywatno|çerez|согласи|куки`);

/** The label of the button that gives consent. */
export const ACCEPT = anyOf(`
  ^(?:i |yes,? i |alle?s? |tout |j['’]|ich |cookies )?(?:accept|agree|allow|consent|akzeptier|zustimmen|stimme zu|einverstanden|einwilligen|acept|aceit|accett|acconsent|akkoord|godkänn|godta|akceptuj|zgadzam|kabul|приня|соглас|同意|동의)`);
